#include "app/window/experiment/chart_panel.hpp"

#include "app/window/experiment/view_chooser.hpp"
#include "app/window/models/table_model.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/analysis/curves.hpp"

#include <QComboBox>
#include <QMenu>
#include <QTabBar>
#include <QToolButton>
#include <QVBoxLayout>

namespace splitpoint::views {
namespace {

using plots::View;

QToolButton* tool_for(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    return button;
}

QToolButton* tool_for(const QString& text, QMenu* menu) {
    auto* button = new QToolButton;
    // The space keeps the arrow off the text.
    button->setText(text + " ");
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

/// What to look at while a run has too few points to tell.
View planned_view(const Plan& plan) {
    if (plan.devices.size() > 1 && std::ranges::count(plan.strategies, Strategy::dynamic) > 0 &&
        std::ranges::count(plan.strategies, Strategy::static_split) == 0) {
        return View::chunks;
    }
    if (plan.blocks.size() > 1 && (plan.devices.size() == 1 || plan.shares.size() == 1)) {
        return View::blocks;
    }
    const WorkloadKind* kind = find_kind(plan.workload);
    return plan.sizes.size() > 1 && ((kind != nullptr && kind->indivisible) || plan.devices.size() == 1 ||
                                     plan.shares.size() == 1 || plan.sizes.size() > 8)
               ? View::sizes
               : View::shares;
}

} // namespace

ChartPanel::ChartPanel(QMenu* export_menu)
    : measure_action(new QAction("&Measure by clicking", this)), log_action(new QAction("&Log axis", this)),
      zoom_to_best_action(new QAction("Zoom to &best", this)),
      reset_zoom_action(new QAction("Reset &zoom", this)),
      maximise_action(new QAction("Ma&ximise the chart", this)),
      views_(new ViewChooser({"Shares", "Chunks", "Heat map", "Sizes", "Best share", "Timeline", "Reuse",
                              "Blocks", "Time against error"})),
      metric_(named_combo("metric", "Metric")), size_(named_combo("size", "Size")),
      predictions_(new QAction("&Predictions", this)), chart_(new plots::ChartWidget) {
    metric_->addItems({"Time", "Rate", "Relative"});
    metric_->setToolTip("Time, rate, or time relative to the best of each size");
    size_->setMinimumWidth(70);
    describe_actions();

    auto* display = new QMenu(this);
    connect(display, &QMenu::aboutToShow, this, [this, display] {
        display->clear();
        qDeleteAll(display->findChildren<QMenu*>());
        display->addActions({log_action, predictions_});
        chart_->add_display_actions(*display);
        display->addSeparator();
        display->addAction(maximise_action);
    });
    // The two share one place, as only one of them is of use at a time.
    QToolButton* zoom_in = tool_for(zoom_to_best_action);
    QToolButton* zoom_out = tool_for(reset_zoom_action);
    auto* controls = new QHBoxLayout;
    controls->setSpacing(4);
    controls->addWidget(views_, 1);
    for (QWidget* control :
         std::initializer_list<QWidget*>{metric_, size_, tool_for(measure_action), zoom_in, zoom_out,
                                         tool_for("Show", display), tool_for("Export", export_menu)}) {
        controls->addWidget(control);
    }
    zoom_out->hide();
    connect(chart_, &plots::ChartWidget::zoom_changed, this, [this, zoom_in, zoom_out] {
        const bool is_zoomed = chart_->zoom().has_value();
        zoom_out->setMinimumWidth(zoom_in->sizeHint().width());
        zoom_in->setVisible(!is_zoomed);
        zoom_out->setVisible(is_zoomed);
        reset_zoom_action->setEnabled(is_zoomed);
    });
    QFrame* frame = card();
    auto* column = new QVBoxLayout(frame);
    column->setContentsMargins(4, 2, 4, 2);
    column->setSpacing(0);
    column->addLayout(controls);
    column->addWidget(chart_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(frame);
    connect_controls();
    offer_views({});
}

void ChartPanel::describe_actions() {
    predictions_->setCheckable(true);
    predictions_->setChecked(true);
    measure_action->setCheckable(true);
    measure_action->setIconText("Measure");
    measure_action->setShortcut(QKeySequence("Ctrl+M"));
    log_action->setCheckable(true);
    log_action->setShortcut(QKeySequence("Ctrl+L"));
    zoom_to_best_action->setShortcut(QKeySequence("Ctrl+B"));
    zoom_to_best_action->setToolTip("Show only the shares that are near the fastest (Ctrl+B)");
    reset_zoom_action->setShortcut(QKeySequence("Ctrl+0"));
    reset_zoom_action->setToolTip(
        "Scroll or Shift+drag to zoom, drag to pan, double-click to reset (Ctrl+0)");
    reset_zoom_action->setEnabled(false);
    maximise_action->setShortcut(QKeySequence("F11"));
    addAction(maximise_action);
}

void ChartPanel::connect_controls() {
    QTabBar* tabs = &views_->tabs();
    for (int tab = 0; tab < tabs->count(); ++tab) {
        auto* action = new QAction(tabs->tabText(tab), this);
        action->setShortcut(QKeySequence(QString("Alt+%1").arg(tab + 1)));
        connect(action, &QAction::triggered, this, [tabs, tab] { tabs->setCurrentIndex(tab); });
        view_actions << action;
    }
    connect(tabs, &QTabBar::currentChanged, this, &ChartPanel::change_axes);
    connect(size_, &QComboBox::activated, this, &ChartPanel::change_axes);
    connect(predictions_, &QAction::toggled, this, &ChartPanel::redraw);
    connect(metric_, &QComboBox::activated, this, [this](int index) {
        options_[view()].metric = static_cast<plots::Metric>(index);
        change_axes();
    });
    connect(log_action, &QAction::triggered, this, [this](bool on) {
        options_[view()].scale = on ? plots::Scale::log : plots::Scale::linear;
        change_axes();
    });
    connect(measure_action, &QAction::toggled, chart_, &plots::ChartWidget::set_measuring);
    connect(zoom_to_best_action, &QAction::triggered, chart_, &plots::ChartWidget::zoom_to_best);
    connect(reset_zoom_action, &QAction::triggered, chart_, &plots::ChartWidget::reset_zoom);
    connect(maximise_action, &QAction::triggered, this,
            [this] { chart_->set_maximised(isVisible() && !chart_->is_maximised()); });
}

View ChartPanel::view() const {
    return static_cast<View>(views_->tabs().currentIndex());
}

void ChartPanel::offer_views(const Plan& plan) {
    const WorkloadKind* known = find_kind(plan.workload);
    const WorkloadKind& kind = known != nullptr ? *known : workload_kinds().front();
    for (const auto& [view, option] :
         {std::pair{View::chunks, "chunks"}, {View::reuse, "reuse"}, {View::blocks, "blocks"}}) {
        views_->tabs().setTabVisible(static_cast<int>(view), takes_option(kind, option));
        view_actions[static_cast<int>(view)]->setVisible(takes_option(kind, option));
    }
    views_->tabs().setTabVisible(static_cast<int>(View::tradeoff), tradeoff::is_studied(plan));
    view_actions[static_cast<int>(View::tradeoff)]->setVisible(tradeoff::is_studied(plan));
}

void ChartPanel::set_run(const Run* run, bool is_different) {
    run_ = run;
    if (is_different) {
        selected_.reset();
        sizes_.clear();
        size_->clear();
        chart_->reset_zoom();
        if (run != nullptr) {
            const QSignalBlocker quiet(views_->tabs());
            offer_views(run->plan);
            views_->tabs().setCurrentIndex(static_cast<int>(
                run->status == RunStatus::running ? planned_view(run->plan) : plots::default_view({run})));
        }
    }
}

void ChartPanel::refresh(std::optional<int> selected_point) {
    if (std::exchange(selected_, selected_point) != selected_point && view() == View::timeline) {
        chart_->reset_zoom();
    }
    list_sizes();
    redraw();
}

void ChartPanel::set_measuring_obstacle(const QString& reason) {
    obstacle_ = reason;
    const QString why = view() == View::shares ? obstacle_ : "Points are added in the Shares view.";
    measure_action->setEnabled(why.isEmpty());
    measure_action->setChecked(measure_action->isChecked() && why.isEmpty());
    measure_action->setToolTip(models::plain_tip(
        why.isEmpty() ? "Measure by clicking: move along a curve to read the prediction, click to measure "
                        "there, or drag over a range to refine it (Ctrl+M)"
                      : why));
}

void ChartPanel::list_sizes() {
    std::vector<Shape> sizes = run_ != nullptr ? analysis::sizes_of(run_->points) : std::vector<Shape>();
    if (sizes == sizes_ && size_->count() > 0) {
        return;
    }
    const QString chosen = size_->currentText();
    sizes_ = std::move(sizes);
    QStringList names{"All sizes"};
    for (const Shape& shape : sizes_) {
        names << QString::fromStdString(format_shape(shape));
    }
    size_->clear();
    size_->addItems(names);
    size_->setCurrentIndex(std::max(0, size_->findText(chosen)));
}

void ChartPanel::change_axes() {
    chart_->reset_zoom();
    redraw();
}

void ChartPanel::redraw() {
    const View shown = view();
    const bool has_metric = shown == View::shares || shown == View::chunks || shown == View::blocks ||
                            shown == View::heat_map || shown == View::sizes;
    const bool is_study = shown == View::reuse || shown == View::tradeoff;
    const bool has_size = shown == View::shares || shown == View::chunks || shown == View::blocks || is_study;
    plots::ChartOptions options = options_[shown];
    options.view = shown;
    options.point = selected_;
    options.predictions = predictions_->isChecked();
    if (has_size && size_->currentIndex() > 0) {
        options.only_size = sizes_[size_->currentIndex() - 1];
    }
    views_->follow_tabs();
    // The other titles only repeat the tab and the run's name.
    chart_->set_titled(shown == View::timeline || is_study);
    chart_->set_chart(plots::describe(run_ != nullptr ? plots::RunList{run_} : plots::RunList(), options));
    chart_->set_selected(selected_ ? std::optional(plots::PointKey{0, *selected_}) : std::nullopt);

    const plots::Chart& drawn = chart_->chart();
    metric_->setCurrentIndex(static_cast<int>(options.metric.value_or(plots::default_metric(shown))));
    metric_->setEnabled(has_metric);
    size_->setEnabled(has_size);
    zoom_to_best_action->setEnabled(shown == View::shares && drawn.empty.empty());
    predictions_->setEnabled(shown == View::shares || shown == View::heat_map);
    log_action->setEnabled(has_metric || is_study);
    log_action->setChecked(drawn.colour ? drawn.colour->log : drawn.y.log);
    set_measuring_obstacle(obstacle_);
}

} // namespace splitpoint::views
