#include "engine/library/operations/workspace.hpp"

#include "engine/core/text/format.hpp"
#include "engine/library/operations/refusal.hpp"
#include "engine/runtime/detect/detect.hpp"

#include <sys/mman.h>

namespace splitpoint::offload {
namespace {

constexpr std::int64_t most_kept_bytes = std::int64_t{1} << 30;
constexpr std::size_t most_kept_blocks = 8;
/// Small calls of growing sizes then share their blocks.
constexpr std::int64_t least_block_bytes = 1 << 20;

} // namespace

std::byte* Workspace::take(execute::Machine& machine, std::int64_t bytes) {
    bytes = std::max(bytes, least_block_bytes);
    const auto fitting = std::ranges::min_element(spare_, {}, [&](const execute::HostMemory& block) {
        return std::pair(block.bytes() < bytes, block.bytes());
    });
    // A far larger one is left for the matrix that needs it.
    if (fitting != spare_.end() && fitting->bytes() >= bytes && fitting->bytes() / 4 < bytes) {
        taken_.splice(taken_.end(), spare_, fitting);
        return taken_.back().data();
    }
    const auto fits = [&] { return bytes <= available_memory_bytes() / 2; };
    if (!fits()) {
        spare_.clear();
        if (!fits()) {
            throw Refusal(Fate::no_memory,
                          "a call needs " + format_bytes(bytes) +
                              " of the host's memory for a working copy, and that is not free");
        }
    }
    try {
        taken_.emplace_back(machine, bytes, false);
    } catch (const std::runtime_error& error) {
        throw Refusal(Fate::no_memory, error.what());
    }
    // A system without huge pages refuses, and is only slower.
    static_cast<void>(madvise(taken_.back().data(), bytes, MADV_HUGEPAGE));
    return taken_.back().data();
}

void Workspace::end_call() {
    spare_.splice(spare_.begin(), taken_);
    std::int64_t kept_bytes = 0;
    std::size_t kept = 0;
    spare_.remove_if([&](const execute::HostMemory& block) {
        if (kept == most_kept_blocks || kept_bytes + block.bytes() > most_kept_bytes) {
            return true;
        }
        kept_bytes += block.bytes();
        ++kept;
        return false;
    });
}

} // namespace splitpoint::offload
