#include "kernels/api/dense.hpp"

#include <algorithm>

namespace splitpoint::kernels {

std::vector<Axis> simplified(std::vector<Axis> axes) {
    std::erase_if(axes, [](const Axis& axis) { return axis.extent == 1; });
    if (axes.empty()) {
        return {{1, 1, 1}};
    }
    std::ranges::sort(axes, {}, &Axis::to);
    std::vector<Axis> merged;
    for (const Axis& axis : axes) {
        if (!merged.empty() && axis.from == merged.back().from * merged.back().extent &&
            axis.to == merged.back().to * merged.back().extent) {
            merged.back().extent *= axis.extent;
        } else {
            merged.push_back(axis);
        }
    }
    if (const auto fastest = std::ranges::min_element(merged, {}, &Axis::from); fastest != merged.begin()) {
        std::rotate(merged.begin() + 1, fastest, fastest + 1);
    }
    return merged;
}

DeviceOperands DenseCall::member(DeviceOperands operands, std::int64_t index) const {
    operands.a.offset += index * batch_strides[0];
    operands.b.offset += index * batch_strides[1];
    operands.c.offset += index * batch_strides[2];
    return operands;
}

} // namespace splitpoint::kernels
