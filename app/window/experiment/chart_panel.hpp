#pragma once

#include "engine/results/charts/describe.hpp"

#include <QWidget>

#include <map>

class QAction;
class QComboBox;
class QMenu;

namespace splitpoint::plots {
class ChartWidget;
}

namespace splitpoint::views {

class ViewChooser;

/// The views of one run, under one row of controls.
class ChartPanel : public QWidget {
    Q_OBJECT

public:
    explicit ChartPanel(QMenu* export_menu);

    /// The run has to stay alive until another, or null, is set. A different run resets the view and the
    /// zoom.
    void set_run(const Run* run, bool is_different);
    void refresh(std::optional<int> selected_point);
    /// Why clicks cannot add points now, or an empty string.
    void set_measuring_obstacle(const QString& reason);

    [[nodiscard]] plots::ChartWidget& chart() const { return *chart_; }

    QAction* const measure_action;
    QAction* const log_action;
    QAction* const zoom_to_best_action;
    QAction* const reset_zoom_action;
    QAction* const maximise_action;
    /// One for each view, in the order of the tabs.
    QList<QAction*> view_actions;

private:
    void describe_actions();
    void connect_controls();
    /// Hides the views that the workload has no data for.
    void offer_views(const Plan& plan);
    void list_sizes();
    void redraw();
    void change_axes();
    [[nodiscard]] plots::View view() const;

    const Run* run_ = nullptr;
    std::optional<int> selected_;
    std::map<plots::View, plots::ChartOptions> options_; ///< What the user chose in each view.
    std::vector<Shape> sizes_;
    QString obstacle_;
    ViewChooser* views_;
    QComboBox* metric_;
    QComboBox* size_;
    QAction* predictions_;
    plots::ChartWidget* chart_;
};

} // namespace splitpoint::views
