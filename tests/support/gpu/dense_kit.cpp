#include "kernels/api/dense.hpp"
#include "kernels/api/error.hpp"
#include "kernels/api/numbers.hpp"
#include "tests/support/gpu/kits.hpp"
#include "tests/support/gpu/memory.hpp"
#include "tests/support/gpu/queue.hpp"
#include "tests/support/gpu/reference.hpp"
#include "tests/support/gpu/reference_dense.hpp"

#include <span>

namespace splitpoint::testing::gpu {

using namespace kernels;

namespace {

template <class T>
void copy_along(std::span<const Axis> axes, const T* from, T* to) {
    if (axes.empty()) {
        *to = *from;
        return;
    }
    const Axis& axis = axes.back();
    for (std::int64_t index = 0; index < axis.extent; ++index) {
        copy_along(axes.first(axes.size() - 1), from + index * axis.from, to + index * axis.to);
    }
}

template <class T>
std::function<void()> permutation_of(const DenseCall& call, const DeviceOperands& operands) {
    const auto first_of = [&](const DeviceMatrix& tensor, std::int64_t Axis::*stride) {
        std::int64_t last = 0;
        for (const Axis& axis : call.axes) {
            last += (axis.extent - 1) * axis.*stride;
        }
        return reinterpret_cast<T*>(view_of(tensor, 1, last + 1, sizeof(T)).data);
    };
    return [axes = call.axes, from = first_of(operands.a, &Axis::from),
            to = first_of(operands.c, &Axis::to)] { copy_along<T>(axes, from, to); };
}

std::function<void()> products_of(const DenseCall& call, const DeviceOperands& operands) {
    std::vector<HostOperands> members(call.batch);
    for (std::int64_t index = 0; index < call.batch; ++index) {
        members[index] = views_of(call.sizes, call.member(operands, index));
    }
    return [sizes = call.sizes, members] {
        for (const HostOperands& member : members) {
            reference_gemm(sizes, member);
        }
    };
}

std::function<void()> kernel_of(const DenseCall& call, const DeviceOperands& operands) {
    if (call.routine == Routine::multiply) {
        return products_of(call, operands);
    }
    if (call.routine == Routine::permute) {
        return with_number_type(call.sizes.precision,
                                [&]<class T>(T) { return permutation_of<T>(call, operands); });
    }
    const auto view = [](const DeviceMatrix& matrix, const Extent& extent) {
        if (extent.lines > 1 && matrix.stride < extent.length) {
            throw DeviceError("a leading dimension is shorter than its matrix's columns");
        }
        return extent.lines == 0 ? HostMatrix{}
                                 : view_of(matrix, extent.lines, extent.length, extent.element_bytes);
    };
    const auto [a, b, c] = extents_of(call);
    return std::bind_front(reference_dense, call,
                           HostOperands{view(operands.a, a), view(operands.b, b), view(operands.c, c)});
}

class DenseKit final : public AcceleratorDense {
public:
    DenseKit(GpuState& state, Scheduler& scheduler) : state_(state), scheduler_(scheduler) {}

    std::string obstacle(Routine routine) override {
        return DenseCall{routine}.writes_record() && !state_.can_factor ? "the solver is not installed" : "";
    }

    std::unique_ptr<Queue> make_urgent_queue() override {
        return std::make_unique<LazyQueue>(state_, scheduler_);
    }

    /// As much as cuSOLVER asks for.
    std::int64_t scratch_bytes(const DenseCall& call, const DeviceOperands& /*operands*/) override {
        return call.routine == Routine::lu ? call.sizes.m * call.sizes.n * element_bytes(call.sizes.precision)
                                           : 0;
    }

    void enqueue(Queue& queue, const DenseCall& call, const DeviceOperands& operands) override {
        expect_scratch(operands, scratch_bytes(call, operands));
        static_cast<LazyQueue&>(queue).launch(kernel_of(call, operands));
    }

private:
    GpuState& state_;
    Scheduler& scheduler_;
};

} // namespace

std::shared_ptr<AcceleratorDense> make_dense_kit(GpuState& state, Scheduler& scheduler) {
    return std::make_shared<DenseKit>(state, scheduler);
}

} // namespace splitpoint::testing::gpu
