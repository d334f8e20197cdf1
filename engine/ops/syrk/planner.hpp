#pragma once

#include "engine/ops/factor/sweep.hpp"

namespace splitpoint::ops::syrk {

/// syrk or herk, with A in the host's matrix store and C in its second store. No size is 0.
struct Call {
    kernels::Precision precision = kernels::Precision::f64;
    factor::RankUpdate update;
    std::int64_t n = 0;
    std::int64_t k = 0;
    std::int64_t a_stride = 0;
    std::int64_t c_stride = 0;
};

/// Each device gets a range of the lower triangle's columns, or of the upper one's rows. The other triangle
/// keeps its values, unless the sweeping is whole. Throws Unsuitable.
schedule::Schedule plan_update(const Call& call, const factor::Sweeping& sweeping,
                               const std::vector<DeviceBudget>& devices);

} // namespace splitpoint::ops::syrk
