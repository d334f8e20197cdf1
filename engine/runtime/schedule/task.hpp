#pragma once

#include "engine/core/types/timeline.hpp"
#include "engine/runtime/schedule/geometry.hpp"
#include "kernels/api/dense.hpp"
#include "kernels/api/emulation.hpp"
#include "kernels/api/streaming.hpp"

#include <optional>
#include <variant>

namespace splitpoint::schedule {

/// An in-order queue of one device. The urgent ones carry the critical path past the bulk of the work. A CPU
/// has only `compute`.
enum class Lane { urgent_download, urgent_upload, urgent_compute, compute, second_compute, upload, download };
inline constexpr int lane_count = 7;

constexpr bool is_urgent(Lane lane) {
    return lane < Lane::compute;
}

/// A store is one block of memory. The host and each accelerator have up to three, which a planner uses as it
/// likes.
inline constexpr int store_count = 3;
inline constexpr int no_store = -1;
/// For the CPU's calls: host memory for its own use.
inline constexpr int scratch_store = store_count;
/// For an accelerator's calls: the host's last store, written across the link. It must be pinned.
inline constexpr int mapped_store = store_count + 1;

/// Where a task finds one operand.
struct Access {
    int store = no_store;
    std::int64_t offset = 0; ///< In elements, like the stride.
    std::int64_t stride = 0;

    /// What it touches: `cells` of each of `sections`, in whatever units its planner divides the store into.
    /// No sections means that nothing can conflict with it.
    Range sections;
    Rect cells{{0, 1}, {0, 1}};
};

/// The size of a copy.
struct Lines {
    std::int64_t count = 0;
    std::int64_t length = 0;
    std::int64_t element_bytes = 0;
};

struct StreamKernel {
    kernels::StreamCall call;
    int variant = 0; ///< Of an accelerator's ways to do the call.
    double flops = 0;
};

/// A call that reads `a` and `b` and writes `c`, or a copy between `a` on the host and `c` on an accelerator.
struct Task {
    int device = 0;
    Activity activity = Activity::compute;
    Lane lane = Lane::compute;
    std::variant<Lines, kernels::Gemm, kernels::DenseCall, StreamKernel, kernels::EmulatedCall> command;
    Access a;
    Access b;
    Access c;

    bool copies() const { return activity == Activity::upload || activity == Activity::download; }

    /// The bytes of a copy, or the operations of a call.
    double amount() const;
};

inline double flops_of(const kernels::Gemm& call) {
    return 1.0 * kernels::multiply_add_flops(call.precision) * call.m * call.n * call.k;
}

inline std::int64_t result_bytes(const kernels::Gemm& call) {
    return call.m * call.n * kernels::element_bytes(call.precision);
}

/// In the ordinary lane of its direction, unless `lane` says otherwise.
Task copy_task(int device, Activity direction, const Lines& lines, const Access& on_host,
               const Access& on_device, std::optional<Lane> lane = std::nullopt);

} // namespace splitpoint::schedule
