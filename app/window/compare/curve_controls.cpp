#include "app/window/compare/curve_controls.hpp"

#include "app/window/compare/ratio_chart.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/charts/describe.hpp"
#include "engine/results/overview/labels.hpp"

#include <QComboBox>
#include <QHBoxLayout>

namespace splitpoint::comparing {

CurveControls::CurveControls()
    : view_(views::named_combo("compare-view", "Chart")),
      metric_(views::named_combo("compare-metric", "Metric")),
      size_(views::named_combo("compare-size", "Size")) {
    using plots::View;
    for (const auto& [value, title] : {std::pair{View::shares, "Shares"},
                                       {View::chunks, "Chunks"},
                                       {View::sizes, "Sizes"},
                                       {View::best_share, "Best share"},
                                       {View::blocks, "Blocks"}}) {
        view_->addItem(title, static_cast<int>(value));
    }
    view_->addItem("Ratio to the baseline");
    metric_->addItem("Time", static_cast<int>(plots::Metric::time));
    metric_->addItem("Rate", static_cast<int>(plots::Metric::gflops));
    metric_->addItem("Relative to the best", static_cast<int>(plots::Metric::relative));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QComboBox* box : {view_, metric_, size_}) {
        row->addWidget(box);
    }
    for (const QComboBox* box : {view_, metric_}) {
        connect(box, &QComboBox::activated, this, [this] {
            view_was_chosen_ = true;
            const QVariant chosen = view_->currentData();
            metric_->setEnabled(chosen.isValid() && chosen != static_cast<int>(View::best_share));
            emit changed();
        });
    }
    connect(size_, &QComboBox::currentIndexChanged, this, &CurveControls::changed);
}

void CurveControls::offer(const std::vector<Run>& runs) {
    const QSignalBlocker quiet(size_);
    const QString chosen = size_->currentText();
    sizes_ = analysis::sizes_of(runs.front().points);
    QStringList titles{"All sizes"};
    for (const Shape& shape : sizes_) {
        titles << QString::fromStdString(format_shape(shape));
    }
    size_->clear();
    size_->addItems(titles);
    size_->setCurrentText(chosen);
    if (!view_was_chosen_) {
        const plots::View fitting = plots::default_view(overview::list_of(runs));
        view_->setCurrentIndex(view_->findData(static_cast<int>(fitting)));
        metric_->setCurrentIndex(metric_->findData(static_cast<int>(plots::default_metric(fitting))));
    }
}

void CurveControls::show_chart_choices(bool shown) {
    view_->setVisible(shown);
    metric_->setVisible(shown);
}

std::optional<Shape> CurveControls::only_size() const {
    return size_->currentIndex() > 0 ? std::optional(sizes_[size_->currentIndex() - 1]) : std::nullopt;
}

plots::Chart CurveControls::chart_of(const Compared& compared) const {
    const QVariant chosen = view_->currentData();
    if (!chosen.isValid()) {
        return ratio_chart(compared, only_size());
    }
    const std::vector<Run> labelled = overview::named_by_labels(compared.runs);
    return plots::describe(overview::list_of(labelled),
                           {.view = static_cast<plots::View>(chosen.toInt()),
                            .metric = static_cast<plots::Metric>(metric_->currentData().toInt()),
                            .only_size = only_size(),
                            .predictions = false});
}

} // namespace splitpoint::comparing
