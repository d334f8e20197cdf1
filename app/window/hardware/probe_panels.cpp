#include "app/window/hardware/probe_panels.hpp"

#include "app/window/compare/compared.hpp"
#include "app/window/hardware/metric_delegate.hpp"
#include "app/window/hardware/parts.hpp"
#include "app/window/models/table_model.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "app/window/widgets/table_view.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/charts/describe_probes.hpp"
#include "engine/results/metrics/comparison.hpp"
#include "engine/results/tables/probes.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>
#include <fmt/core.h>

#include <utility>

namespace splitpoint::hardware {
namespace {

constexpr const char* not_probed =
    "Press Probe to measure what each device can do. It takes about half a minute.";

struct CurvePage {
    const char* title;
    std::vector<std::string_view> curves;
    const char* meaning;
    const char* when_empty;
};

const std::vector<CurvePage>& curve_pages() {
    namespace curves = metrics::curves;
    static const std::vector<CurvePage> pages{
        {"Bandwidth",
         {curves::bandwidth},
         "Each plateau is a level of cache, and the last one is the memory. Work whose data fits further "
         "left is fed faster.",
         "These probes have no bandwidth curve."},
        {"Latency",
         {curves::latency},
         "Each load needs the one before it, so nothing hides the wait. The curve steps up where a cache is "
         "outgrown.",
         "These probes have no latency curve."},
        {"Branches",
         {curves::branch, curves::divergence},
         "A CPU pays when it cannot guess a branch. A GPU pays when neighbouring threads take different "
         "paths.",
         "These probes have no curve of branches."},
        {"Transfers",
         {curves::transfer},
         "Small copies pay a fixed delay each, so the link is full only from the size at which its curve "
         "levels off.",
         "These probes have no transfer curve. Only an accelerator has one."},
        {"Sustained",
         {curves::rate, curves::clock, curves::power},
         "A rate that sinks with the clock means a limit on heat or power, which short benchmarks never "
         "meet.",
         "Sustain, on the Hardware page, keeps each device loaded and draws its rate, clock and power."}};
    return pages;
}

std::vector<plots::Chart> charts_of(const plots::RunList& runs, const CurvePage& page,
                                    const std::string& device) {
    std::vector<plots::Chart> charts;
    for (const std::string_view curve : page.curves) {
        if (plots::Chart chart = plots::describe_probes(runs, curve, device); chart.empty.empty()) {
            charts.push_back(std::move(chart));
        }
    }
    return charts;
}

/// How each run stands against the first, what differs, and every warning; a line each.
QStringList probe_remarks(const plots::RunList& runs) {
    QStringList lines;
    const auto add = [&](const std::string& line) { lines << QString::fromStdString(printable(line)); };
    for (const Run* run : runs) {
        const std::string title = comparing::short_title(*run);
        if (run != runs.front()) {
            const metrics::ProbeComparison comparison = metrics::compare(*runs.front(), *run);
            std::string line = fmt::format("{} against the baseline, run {}: {}.", title, runs.front()->id,
                                           comparison.sentence);
            for (const auto& [what, before, after] : comparison.differences) {
                line += fmt::format(" {}: {} → {}.", analysis::as_sentence(what), before, after);
            }
            add(line);
        }
        if (run->annotation.untrusted) {
            add(fmt::format("{} is marked untrusted: {}", title, *run->annotation.untrusted));
        }
        if (run->status != RunStatus::done && run->status != RunStatus::running) {
            add(fmt::format("{} is {}, so figures may be missing. {}", title,
                            run->status == RunStatus::failed ? "a failed run" : name_of(run->status),
                            run->message));
        }
        for (const Warning& warning : run->warnings) {
            add((runs.size() > 1 ? title + ": " : "Warning: ") + warning.message);
        }
    }
    return lines;
}

/// The devices' columns are equally wide, so that their bars have one scale.
void size_columns(views::TableView& table, bool has_sentences) {
    const QFontMetrics metrics = table.fontMetrics();
    const int last = table.model()->columnCount() - 1;
    int widest = 0;
    for (int column = 1; column < last; ++column) {
        const QString heading = table.model()->headerData(column, Qt::Horizontal).toString();
        widest = std::max(widest, metrics.size(0, heading).width());
        for (const tables::Row& row : table.table().rows) {
            widest =
                std::max({widest, metrics.horizontalAdvance(QString::fromStdString(row.cells[column].text)),
                          metrics.horizontalAdvance(QString::fromStdString(row.cells[column].note))});
        }
    }
    for (int column = 1; column < last; ++column) {
        table.setColumnWidth(column, widest + 3 * metrics.averageCharWidth());
    }
    table.setColumnWidth(last, has_sentences ? 32 * metrics.averageCharWidth() : 0);
    table.resizeRowsToContents();
}

} // namespace

MetricPanel::MetricPanel()
    : remarks_(views::text_label()), table_(new views::TableView("probe-figures", not_probed)) {
    remarks_->setObjectName("probe-remarks");
    remarks_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    remarks_->hide();
    table_->wrap_last_column();
    table_->setItemDelegate(new MetricDelegate(*table_));
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    table_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    QVBoxLayout* column = card_column(*this);
    column->addWidget(remarks_);
    column->addWidget(table_, 1);
}

void MetricPanel::show_runs(const plots::RunList& runs) {
    constexpr qsizetype most_remarks = 5;
    const QStringList remarks = probe_remarks(runs);
    QStringList lines;
    for (const QString& remark : remarks.mid(0, most_remarks)) {
        lines << models::cut_short(remark.toStdString(), 400);
    }
    remarks_->setText(lines.join('\n'));
    remarks_->setToolTip(models::plain_tip(remarks.join('\n')));
    views::set_tone(*remarks_, runs.size() > 1 ? "" : "warning");
    remarks_->setVisible(!remarks.isEmpty());
    for (int column = 0; column < table_->model()->columnCount(); ++column) {
        table_->showColumn(column);
    }
    table_->set_table(tables::probes_table(runs));
    size_columns(*table_, runs.size() == 1);
    fit_sentences();
    table_->horizontalHeader()->setVisible(!table_->table().rows.empty());
}

void MetricPanel::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    fit_sentences();
}

void MetricPanel::fit_sentences() {
    const int last = table_->model()->columnCount() - 1;
    if (last < 1) {
        return;
    }
    const int room = width() - table_->columnViewportPosition(last - 1) - table_->columnWidth(last - 1);
    const bool hidden = room < 40 * fontMetrics().averageCharWidth();
    if (hidden != table_->isColumnHidden(last)) {
        table_->horizontalHeader()->setStretchLastSection(!hidden);
        table_->setColumnHidden(last, hidden);
        table_->resizeRowsToContents();
    }
}

CurvePanel::CurvePanel()
    : pages_(views::flat_tabs({})), device_(views::named_combo("curve-device", "Device")),
      meaning_(views::text_label({}, "muted")) {
    pages_->setObjectName("curve-pages");
    for (const CurvePage& page : curve_pages()) {
        pages_->addTab(page.title);
    }
    auto* top = new QHBoxLayout;
    top->addWidget(pages_, 1);
    top->addWidget(device_);
    QVBoxLayout* column = card_column(*this);
    column->addLayout(top);
    column->addWidget(meaning_);
    auto* stack = new QWidget;
    auto* stacked = new QVBoxLayout(stack);
    stacked->setContentsMargins({});
    column->addWidget(scrolling(stack), 1);
    for (plots::ChartWidget*& chart : charts_) {
        chart = new plots::ChartWidget;
        chart->setMinimumHeight(200);
        stacked->addWidget(chart, 1);
    }
    charts_.front()->setObjectName("curve-chart");
    connect(pages_, &QTabBar::currentChanged, this, [this] { draw(false); });
    connect(pages_, &QTabBar::tabBarClicked, this, [this] { has_fitting_page_ = true; });
    connect(device_, &QComboBox::activated, this, [this] { draw(false); });
    draw(false);
}

void CurvePanel::show_runs(const plots::RunList& runs) {
    std::vector<std::string> uids;
    QStringList devices{"All devices"};
    for (const Run* run : runs) {
        uids.push_back(run->uid);
        for (const std::string& id : metrics::devices_of(run->probes)) {
            devices << QString::fromStdString(id);
        }
    }
    devices.removeDuplicates();
    refill(*device_, devices);
    runs_ = runs;
    const bool same_runs = std::exchange(uids_, uids) == uids;
    has_fitting_page_ = has_fitting_page_ && same_runs;
    // Other runs may have nothing for the page on show, and one that has just started has no curve yet.
    const int current = pages_->currentIndex();
    for (int step = 0; !has_fitting_page_ && step < pages_->count(); ++step) {
        const int page = (current + step) % pages_->count();
        if (!charts_of(runs, curve_pages()[page], {}).empty()) {
            has_fitting_page_ = true;
            pages_->setCurrentIndex(page);
        }
    }
    draw(same_runs);
}

void CurvePanel::show_sustained() {
    has_fitting_page_ = true;
    pages_->setCurrentIndex(pages_->count() - 1);
}

void CurvePanel::draw(bool keep_zoom) {
    const CurvePage& page = curve_pages()[pages_->currentIndex()];
    std::vector<plots::Chart> charts =
        charts_of(runs_, page, device_->currentIndex() > 0 ? device_->currentText().toStdString() : "");
    meaning_->setText(charts.empty() ? "" : page.meaning);
    if (charts.empty()) {
        charts.push_back({.empty = runs_.empty() && page.curves.size() < 3 ? not_probed : page.when_empty});
    }
    for (std::size_t index = 0; index < charts_.size(); ++index) {
        charts_[index]->setVisible(index < charts.size());
        if (!keep_zoom) {
            charts_[index]->reset_zoom();
        }
        if (index < charts.size()) {
            charts_[index]->set_chart(std::move(charts[index]));
        }
    }
}

ProbeView::ProbeView(QWidget* parent) : QWidget(parent), metrics_(new MetricPanel), curves_(new CurvePanel) {
    QTabBar* tabs = views::flat_tabs({"Figures", "Curves"});
    auto* pages = new QStackedWidget;
    pages->addWidget(metrics_);
    pages->addWidget(curves_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 0, 0, 0);
    column->addWidget(tabs);
    column->addWidget(pages, 1);
    connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
}

void ProbeView::set_runs(std::vector<Run> runs) {
    plots::RunList list;
    for (const Run& run : runs) {
        list.push_back(&run);
    }
    metrics_->show_runs(list);
    curves_->show_runs(list);
    runs_ = std::move(runs);
}

} // namespace splitpoint::hardware
