#include "app/window/widgets/check_boxes.hpp"

#include "engine/core/types/input_error.hpp"

#include <QCheckBox>
#include <QGridLayout>

namespace splitpoint::views {

void add_check_boxes(FieldForm& form, const FieldForm::Field& field, const std::vector<CheckBox>& values,
                     const std::function<void(Plan&)>& clear, int columns,
                     const std::function<void(Plan&)>& finish) {
    constexpr std::size_t longest_in_a_column = 8;
    auto* group = new QWidget;
    auto* grid = new QGridLayout(group);
    grid->setContentsMargins(0, 2, 0, 2);
    grid->setSpacing(4);
    std::vector<std::pair<CheckBox, QCheckBox*>> boxes;
    for (const CheckBox& value : values) {
        auto* box = new QCheckBox(QString::fromStdString(value.name), group);
        box->setObjectName(box->text());
        box->setToolTip(value.tip);
        QObject::connect(box, &QCheckBox::toggled, &form, &FieldForm::edit);
        boxes.emplace_back(value, box);
    }
    const auto show = [=](const Plan& plan) {
        for (const auto& [value, box] : boxes) {
            box->setChecked(value.is_set(plan));
        }
    };
    const auto read = [=](Plan& plan) {
        clear(plan);
        int place = 0;
        bool any = false;
        for (const auto& [value, box] : boxes) {
            const bool shown = box->isChecked() || !value.offered || value.offered(plan);
            grid->removeWidget(box);
            box->setVisible(shown);
            if (shown) {
                // A long name has a row to itself, as it would widen its whole column.
                const int span = value.name.size() > longest_in_a_column ? columns : 1;
                place = (place + span - 1) / span * span;
                grid->addWidget(box, place / columns, place % columns, 1, span);
                place += span;
            }
            if (box->isChecked()) {
                value.set(plan);
                any = true;
            }
        }
        if (!any) {
            throw InputError("tick at least one");
        }
        if (finish) {
            finish(plan);
        }
    };
    form.add(field, group, show, read);
}

} // namespace splitpoint::views
