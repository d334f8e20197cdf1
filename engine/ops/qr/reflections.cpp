#include "engine/ops/qr/reflections.hpp"

namespace splitpoint::ops::factor {

Access Reflections::squares(const Calls& calls, std::int64_t first, std::int64_t count) const {
    const std::int64_t side = blocking().width(0);
    return {calls.is_processor() ? schedule::scratch_store : second_store,
            first * side * side,
            side,
            {first, first + count}};
}

Access Reflections::triangle_of(const Calls& calls, int panel) const {
    Access access = top_of_v(calls, panel);
    access.offset += blocking().depth(panel) * access.stride;
    return access;
}

void Reflections::project(const Calls& calls, int panel, std::int64_t width, const Access& top,
                          const Access& below, Scalar beta, const Access& c) const {
    const std::int64_t depth = blocking().depth(panel);
    calls.multiply({depth, width, depth}, 1, {top_of_v(calls, panel), Op::conjugate}, {top}, beta, c);
    if (const Range rest = from(panel + 1); !rest.empty()) {
        calls.multiply({depth, width, blocking().length(rest)}, 1,
                       {residence_.read(calls.device(), {&panel, 1}, rest), Op::conjugate}, {below}, 1, c);
    }
}

void Reflections::prepare(const Calls& calls, int panel) {
    const int device = calls.device();
    residence_.fetch(device, {&panel, 1}, from(panel), true);
    if (!prepared_.emplace(device, panel).second) {
        return;
    }
    const std::int64_t depth = blocking().depth(panel);
    residence_.fetch_record(device, panel, true);
    calls.add({kernels::Routine::reflectors, {.m = depth, .n = depth}},
              residence_.read(device, {&panel, 1}, {panel, panel + 1}), residence_.read_record(panel),
              top_of_v(calls, panel));
    project(calls, panel, depth, top_of_v(calls, panel),
            residence_.read(device, {&panel, 1}, from(panel + 1)), 1, triangle_of(calls, panel));
}

void Reflections::apply(const Calls& calls, int panel, Columns run, Op op) const {
    const int device = calls.device();
    const std::int64_t depth = blocking().depth(panel);
    const std::int64_t width = residence_.width_of(run);
    const Access top = residence_.write(device, run, {panel, panel + 1});
    const Access below = residence_.write(device, run, from(panel + 1));
    const Access work =
        squares(calls, std::int64_t{2} * blocking().panels() + residence_.slot_of(device, run.front()),
                std::ssize(run));
    project(calls, panel, width, top, below, 0, work);
    calls.solve({{.upper = true}, op}, {depth, width}, triangle_of(calls, panel), work);
    calls.multiply({depth, width, depth}, -1, {top_of_v(calls, panel)}, {work}, 1, top);
    calls.multiply({blocking().length(from(panel + 1)), width, depth}, -1,
                   {residence_.read(device, {&panel, 1}, from(panel + 1))}, {work}, 1, below);
}

std::int64_t qr_working_bytes(const Blocking& blocking, kernels::Precision precision, int slot_count) {
    const std::int64_t squares = blocking.count() == 1 ? 0 : 2 * blocking.panels() + slot_count;
    return squares * blocking.width(0) * blocking.width(0) * element_bytes(precision);
}

} // namespace splitpoint::ops::factor
