#pragma once

#include "kernels/api/queue.hpp"

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace splitpoint::kernels {

/// The steps of contractions and factorizations, in f64 and f32. Each writes the operand `c`.
///
/// Products are row-major, like Gemm. The routines from `cholesky` on are LAPACK's, and so column-major: `c`
/// has m rows and n columns, and a stride leads from one column to the next. A record holds 32-bit integers:
/// n pivots, which count the rows of `c` from 1, and then the first column that failed, from 1, or else 0.
enum class Routine {
    multiply,  ///< A batch of products.
    permute,   ///< Copies `a` to `c` along the axes.
    symmetric, ///< A product op(A) = B', with m <= n. What lies below the diagonal of `c` is undefined after.
    cholesky,  ///< C = L L', with the record `b`. What lies above the diagonal is undefined after.
    lu,        ///< P C = L U, with m >= n and the record `b`.
    swap_rows, ///< Applies the first k pivots of the record `a`, and ignores any that are out of range.
    solve_left,  ///< C = L⁻¹ C, where L is the lower triangle of `a` with ones on its diagonal.
    solve_right, ///< C = C L'⁻¹, where L is the lower triangle of `a`.
};

/// One index of a tensor, with its stride in the source and in the destination.
struct Axis {
    std::int64_t extent = 1;
    std::int64_t from = 0;
    std::int64_t to = 0;
};

inline constexpr int most_axes = 8;

/// The same walk in the fewest axes, but at least one. The first is the fastest in the destination. If
/// another is faster in the source, that comes second.
std::vector<Axis> simplified(std::vector<Axis> axes);

struct DenseCall {
    Routine routine = Routine::multiply;
    Gemm sizes; ///< Only products read more than its precision and dimensions.
    std::int64_t batch = 1;
    std::array<std::int64_t, 3> batch_strides{}; ///< Of a, b and c.
    std::vector<Axis> axes;

    /// The operands of one product of the batch.
    DeviceOperands member(DeviceOperands operands, std::int64_t index) const;
};

/// Host memory as an operand of ProcessorDense. It owns nothing.
class HostBuffer : public Buffer {
public:
    HostBuffer(std::byte* data = nullptr, std::int64_t bytes = 0) : data_(data), bytes_(bytes) {}

    std::int64_t bytes() const override { return bytes_; }
    std::byte* data() const { return data_; }

private:
    std::byte* data_;
    std::int64_t bytes_;
};

class ProcessorDense {
public:
    virtual ~ProcessorDense() = default;

    /// On HostBuffers, with the processor's threads; `permute` uses one. While the processor has one thread,
    /// several callers may work at once.
    virtual void run(const DenseCall& call, const DeviceOperands& operands) = 0;
};

/// One thread uses it at a time. Every member throws DeviceError on failure.
class AcceleratorDense {
public:
    virtual ~AcceleratorDense() = default;

    /// Why this device lacks the routine, in a user's words. Empty if it has it.
    virtual std::string obstacle(Routine /*routine*/) { return {}; }

    /// A compute queue whose commands overtake those of other queues, where the device allows it.
    virtual std::unique_ptr<Queue> make_urgent_queue() = 0;

    /// What the call needs in `operands.scratch`. Only offsets and strides of `operands` are read.
    virtual std::int64_t scratch_bytes(const DenseCall& call, const DeviceOperands& operands) = 0;

    /// On a compute queue of this device. All factorizations that may overlap go to the same queue.
    virtual void enqueue(Queue& queue, const DenseCall& call, const DeviceOperands& operands) = 0;
};

} // namespace splitpoint::kernels
