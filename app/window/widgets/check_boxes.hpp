#pragma once

#include "app/window/widgets/field_form.hpp"
#include "engine/core/text/names.hpp"

#include <algorithm>

namespace splitpoint::views {

/// One value that a list in a plan may hold.
struct CheckBox {
    std::string name;
    QString tip;
    std::function<bool(const Plan&)> is_set;
    std::function<void(Plan&)> set;
    std::function<bool(const Plan&)> offered; ///< If set and false, the box is hidden unless it is ticked.
};

template <class Enum>
CheckBox enum_box(std::vector<Enum> Plan::*list, Enum value, const QString& tip) {
    return {std::string(name_of(value)), tip,
            [=](const Plan& plan) { return std::ranges::count(plan.*list, value) > 0; },
            [=](Plan& plan) { (plan.*list).push_back(value); }};
}

/// A field of which at least one box has to be ticked. `clear` empties the list before the boxes fill it, and
/// `finish` may tidy it afterwards.
void add_check_boxes(FieldForm& form, const FieldForm::Field& field, const std::vector<CheckBox>& values,
                     const std::function<void(Plan&)>& clear, int columns = 2,
                     const std::function<void(Plan&)>& finish = {});

} // namespace splitpoint::views
