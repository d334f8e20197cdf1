#include "kernels/opencl/dense/kit.hpp"

#include "kernels/opencl/dense/launcher.hpp"
#include "kernels/opencl/dense/program.hpp"
#include "kernels/opencl/devices.hpp"
#include "kernels/opencl/gemm.hpp"
#include "kernels/opencl/queue.hpp"

// CLBlast has no factorizations, and its triangular solve and batched product allocate device memory on every
// call, which would be timed and escape the cap. So it does the large products, and our kernels the rest.

namespace splitpoint::kernels::opencl::dense {
namespace {

/// Of a symmetric product, our own kernel does triangles of this order along the diagonal.
constexpr std::int64_t largest_triangle = 64;

/// A call for each product of a batch pays only when they are large.
bool suits_clblast(const DenseCall& call) {
    return call.routine == Routine::multiply &&
           (call.batch == 1 || 1.0 * call.sizes.m * call.sizes.n * call.sizes.k >= 5e7);
}

/// Calls `use` with the call itself or, for a large symmetric product, with the triangles and ordinary
/// products that halving it gives.
void for_each_piece(const DenseCall& call, const DeviceOperands& operands,
                    const std::function<void(const DenseCall&, const DeviceOperands&)>& use) {
    const Gemm& sizes = call.sizes;
    if (call.routine != Routine::symmetric || sizes.n <= largest_triangle) {
        use(call, operands);
        return;
    }
    const std::int64_t half = (sizes.n / 2 + largest_triangle - 1) / largest_triangle * largest_triangle;
    DenseCall first = call;
    DenseCall second = call;
    first.sizes.m = first.sizes.n = half;
    second.sizes.m = second.sizes.n = sizes.n - half;
    DeviceOperands later = operands;
    later.a.offset += sizes.transpose_a ? half * later.a.stride : half;
    later.c.offset += half * (later.c.stride + 1);
    for_each_piece(first, operands, use);
    for_each_piece(second, later, use);

    // The product is row-major, so its rows are the columns of C.
    const bool conjugates = call.form.hermitian && is_complex(sizes.precision);
    Gemm between = sizes;
    between.m = half;
    between.n = sizes.n - half;
    between.transpose_a = !sizes.transpose_a;
    between.transpose_b = sizes.transpose_a;
    between.conjugate_a = conjugates && between.transpose_a;
    between.conjugate_b = conjugates && between.transpose_b;
    DeviceOperands parts{operands.a, later.a, operands.c, operands.scratch};
    parts.c.offset += call.form.upper ? half * parts.c.stride : half;
    if (call.form.upper) {
        std::swap(between.m, between.n);
        std::swap(parts.a, parts.b);
    }
    use({Routine::multiply, between}, parts);
}

class OpenClDense final : public AcceleratorDense {
public:
    explicit OpenClDense(Context& context)
        : context_(context), watchdog_(watchdog_of(context.device)),
          latest_(is_cpu(context.device) ? make_marker() : nullptr) {}

    std::string obstacle(Routine routine) override {
        return routine == Routine::eigh || routine == Routine::svd
                   ? "OpenCL devices have no eigh or svd, as CLBlast has neither; use the CPU or a CUDA "
                     "device"
                   : "";
    }

    /// OpenCL 1.2 has no priorities.
    std::unique_ptr<Queue> make_urgent_queue() override { return make_command_queue(context_); }

    std::int64_t scratch_bytes(const DenseCall& call, const DeviceOperands& operands) override {
        std::int64_t bytes = 0;
        for_each_piece(call, operands, [&](const DenseCall& piece, const DeviceOperands& parts) {
            if (suits_clblast(piece)) {
                bytes = std::max(bytes, gemm_scratch_bytes(context_.service_queue.get(), piece.sizes, parts));
            }
        });
        return bytes;
    }

    void enqueue(Queue& queue, const DenseCall& call, const DeviceOperands& operands) override {
        if (latest_) {
            queue.wait_for(*latest_);
        }
        for_each_piece(call, operands, std::bind_front(&OpenClDense::submit, this, std::ref(queue)));
        if (latest_) {
            queue.record(*latest_);
        }
    }

private:
    void submit(Queue& queue, const DenseCall& call, const DeviceOperands& operands) {
        if (suits_clblast(call)) {
            for (std::int64_t index = 0; index < call.batch; ++index) {
                queue.gemm(call.sizes, call.member(operands, index));
            }
            return;
        }
        const Precision precision = call.sizes.precision;
        if (!programs_.contains(precision)) {
            programs_.emplace(precision, compile_kernels(context_, precision));
        }
        watchdog_.cut(call, operands, [&](const DenseCall& piece, const DeviceOperands& parts) {
            launch_call(programs_.at(precision), handle_of(queue), piece, parts);
            check(clFlush(handle_of(queue)), "clFlush");
        });
    }

    Context& context_;
    Watchdog watchdog_;
    /// Makes the calls of all queues take turns on a CPU, whose cores one kernel fills anyway. PoCL aborts if
    /// a kernel starts on a wider grid than ever before while it is still running on another.
    std::unique_ptr<Event> latest_;
    std::map<Precision, Program> programs_;
};

} // namespace

std::shared_ptr<AcceleratorDense> make_kit(Context& context) {
    return std::make_shared<OpenClDense>(context);
}

} // namespace splitpoint::kernels::opencl::dense
