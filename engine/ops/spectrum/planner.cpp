#include "engine/ops/spectrum/planner.hpp"

#include "engine/ops/factor/calls.hpp"

namespace splitpoint::ops::spectrum {

schedule::Schedule plan_spectrum(const Call& call, bool resident, const std::vector<DeviceBudget>& devices) {
    const kernels::Gemm& sizes = call.dense.sizes;
    schedule::Schedule schedule{.precision = sizes.precision, .resident = resident};
    const auto device =
        static_cast<int>(std::ranges::max_element(devices, {}, &DeviceBudget::share) - devices.begin());
    for (int other = 0; other < std::ssize(devices); ++other) {
        schedule.loads[other].share = other == device ? 1 : 0;
        require_share(devices[other].id, devices[other].share, schedule.loads[other].share,
                      "this workload runs on one device or the other");
    }
    const bool has_left = call.dense.routine == kernels::Routine::svd && sizes.k > 0;
    const std::int64_t element = element_bytes(sizes.precision);
    const schedule::Lines matrix{sizes.n, sizes.m, element};
    const schedule::Lines record{1, kernels::Spectrum{sizes.n}.elements(has_left), element};
    const schedule::Lines left{has_left ? sizes.k : 0, sizes.m, element};
    const auto all_of = [](int store, std::int64_t stride) {
        return schedule::Access{store, 0, stride, {0, 1}};
    };
    const auto compute = [&](std::int64_t a_stride, std::int64_t left_stride) {
        factor::Calls(schedule.graph, sizes.precision, devices, device)
            .add(call.dense, has_left ? all_of(factor::second_store, left_stride) : schedule::Access{},
                 all_of(factor::record_store, record.length), all_of(factor::matrix_store, a_stride));
    };
    if (devices[device].is_processor) {
        compute(call.a_stride, call.left_stride);
        return schedule;
    }

    const std::int64_t stride = schedule::round_up(sizes.m, factor::Layout::alignment);
    schedule::Load& load = schedule.loads[device];
    load.memory = {{matrix.count * stride * element, record.length * element, left.count * stride * element}};
    load.copy_bytes = load.memory.bytes.front();
    if (load.memory.total_bytes() > devices[device].bytes) {
        refuse_memory("this workload cannot go through a device in pieces, and its matrices need",
                      load.memory.total_bytes(), devices[device]);
    }
    const auto copy = [&](Activity direction, int store, const schedule::Lines& lines,
                          std::int64_t host_stride) {
        schedule.add_copy(copy_task(device, direction, lines, all_of(store, host_stride),
                                    all_of(store, lines.count == 1 ? lines.length : stride)));
        load.minimum_bytes += resident ? 0 : lines.count * lines.length * element;
    };
    copy(Activity::upload, factor::matrix_store, matrix, call.a_stride);
    compute(stride, stride);
    copy(Activity::download, factor::record_store, record, record.length);
    if (has_left) {
        copy(Activity::download, factor::second_store, left, call.left_stride);
    } else if (sizes.k > 0) {
        copy(Activity::download, factor::matrix_store, matrix, call.a_stride);
    }
    return schedule;
}

} // namespace splitpoint::ops::spectrum
