#pragma once

#include "engine/ops/factor/planner.hpp"
#include "engine/ops/factor/residence.hpp"

namespace splitpoint::ops::factor {

/// Which device does what of a factorization, and in what memory.
struct Allotment {
    struct RightSides {
        int device = 0;
        Layout layout;
        int slot_count = 0;
    };

    Layout layout;
    std::vector<int> owners;    ///< The device that updates each column,
    std::vector<int> factorers; ///< and that factors each panel.
    std::vector<Slots> matrix_slots;
    std::vector<RightSides> right_sides;
};

/// Enters the devices' loads in the schedule. Throws Unsuitable.
Allotment allot(const Factoring& factoring, const std::vector<DeviceBudget>& devices,
                schedule::Schedule& schedule);

} // namespace splitpoint::ops::factor
