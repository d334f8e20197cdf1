#pragma once

#include "app/window/compare/compared.hpp"
#include "engine/results/charts/chart.hpp"

#include <QWidget>

class QComboBox;

namespace splitpoint::comparing {

/// A row that chooses how the runs' curves are overlaid, and the one size that the chart and tables keep to.
class CurveControls : public QWidget {
    Q_OBJECT

public:
    CurveControls();

    /// Lists the baseline's sizes, and picks the view that suits the runs until the user has chosen one.
    void offer(const std::vector<Run>& runs);

    /// Off leaves only the size, for a table.
    void show_chart_choices(bool shown);

    [[nodiscard]] std::optional<Shape> only_size() const;
    [[nodiscard]] plots::Chart chart_of(const Compared& compared) const;

signals:
    void changed();

private:
    QComboBox* view_;
    QComboBox* metric_;
    QComboBox* size_;
    std::vector<Shape> sizes_;
    bool view_was_chosen_ = false;
};

} // namespace splitpoint::comparing
