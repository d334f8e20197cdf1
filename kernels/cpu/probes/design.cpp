#include "kernels/cpu/probes/design.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace splitpoint::kernels::cpu::probes {
namespace {

/// Zen has two units, of 16 bytes at first, 32 from Zen 2, and 64 in Zen 5 but for its laptop chips.
int amd_unit_bytes(const CoreModel& core) {
    switch (core.family) {
    case 0x17:
        return core.model < 0x30 ? 16 : 32;
    case 0x19:
        return 32;
    case 0x1A:
        return core.model >> 4 == 2 || core.model >> 4 == 6 ? 32 : 64;
    default:
        return 0;
    }
}

/// Intel's large cores have two units of 32 bytes, which act as one for AVX-512. Most Xeons add another.
int intel_unit_bytes(const CoreModel& core) {
    const auto is_one_of = [&](std::initializer_list<unsigned> models) {
        return std::ranges::count(models, core.model) > 0;
    };
    const auto is_called = [&](const char* word) { return core.brand.find(word) != std::string::npos; };
    constexpr unsigned skylake_server = 0x55;
    if (core.efficiency_cores || is_called("Bronze") ||
        (core.model == skylake_server && (is_called("Silver") || is_called("Gold 5") || is_called(" D-")))) {
        return 0; // Cores of one model differ.
    }
    // Cannon, Ice, Tiger and Rocket Lake for desktops and laptops.
    return is_one_of({0x66, 0x7D, 0x7E, 0x8C, 0x8D, 0xA7}) ? 32 : 64;
}

} // namespace

CoreModel this_core_model() {
    CoreModel core;
#ifdef __x86_64__
    // A leaf that the CPU lacks reads as zeros.
    const auto leaf = [](unsigned number) {
        std::array<unsigned, 4> words{};
        __get_cpuid_count(number, 0, words.data(), &words[1], &words[2], &words[3]);
        return words;
    };
    const auto text_of = [](const std::array<unsigned, 4>& words) {
        const auto* const letters = reinterpret_cast<const char*>(words.data());
        return std::string(letters, strnlen(letters, sizeof words));
    };
    const auto maker = leaf(0);
    core.vendor = text_of({maker[1], maker[3], maker[2], 0});
    const unsigned signature = leaf(1)[0];
    core.family = (signature >> 8 & 0xF) + (signature >> 20 & 0xFF);
    core.model = (signature >> 4 & 0xF) | (signature >> 12 & 0xF0);
    core.brand = text_of(leaf(0x80000002)) + text_of(leaf(0x80000003)) + text_of(leaf(0x80000004));
    const bool hybrid = (leaf(7)[3] >> 15 & 1) != 0;
    // Alder Lake-N, Sierra Forest and Clearwater Forest have small cores alone.
    core.efficiency_cores = core.vendor == "GenuineIntel" &&
                            (hybrid || core.model == 0xBE || core.model == 0xAF || core.model == 0xDD);
#endif
    return core;
}

int multiply_add_bytes(const CoreModel& core, int vector_bytes) {
    // Fused multiply-adds are used from AVX2 on.
    if (vector_bytes < 32) {
        return 0;
    }
    const int unit_bytes = core.vendor == "AuthenticAMD"   ? amd_unit_bytes(core)
                           : core.vendor == "GenuineIntel" ? intel_unit_bytes(core)
                                                           : 0;
    return 2 * std::min(unit_bytes, vector_bytes);
}

} // namespace splitpoint::kernels::cpu::probes
