#include "app/window/notebook/preview.hpp"

#include "app/window/compare/compare_view.hpp"
#include "app/window/hardware/probe_panels.hpp"
#include "app/window/notebook/notice.hpp"
#include "app/window/notebook/run_text.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "app/window/widgets/widgets.hpp"
#include "db/store.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/grid_tag.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/verdict.hpp"
#include "engine/results/charts/describe.hpp"
#include "engine/results/charts/notes.hpp"
#include "engine/results/profile/words.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>

#include <algorithm>
#include <map>

namespace splitpoint::notebook {
namespace {

/// Beyond this the user is asked first, unless they are one grid: Select All before Delete must not read
/// every run.
constexpr std::size_t compared_unasked = 50;
constexpr std::size_t answers_shown = 3;

bool are_one_grid(const std::vector<const db::RunSummary*>& runs) {
    const std::optional<int> grid = grid_of(runs.front()->annotation.tags);
    return grid &&
           std::ranges::all_of(runs, [&](const auto* run) { return grid_of(run->annotation.tags) == grid; });
}

bool is_profile(const db::RunSummary& run) {
    return run.workload == profile_workload;
}

QString answers_of(const Run& run) {
    if (run.profile) {
        return text_of(profiles::headline(*run.profile)) + "\nOpen the run to see what a GPU would gain.";
    }
    const auto sizes = analysis::sizes_of(run.points);
    QStringList lines;
    for (const auto& size : std::span(sizes).last(std::min(sizes.size(), answers_shown))) {
        lines << text_of(format_shape(size) + ": " + printable(analysis::verdict_of(run, size).sentence))
                     .left(200);
    }
    if (sizes.size() > answers_shown) {
        lines << QString("Open the run for all %1 sizes.").arg(sizes.size());
    }
    if (!run.warnings.empty()) {
        const auto more = run.warnings.size() - 1;
        lines << "Warning: " + text_of(printable(run.warnings.front().message)).left(300) +
                     (more > 0 ? QString(" (and %1 more)").arg(more) : QString());
    }
    return lines.join('\n');
}

} // namespace

Preview::Preview(const db::Store& store, QWidget* parent)
    : QStackedWidget(parent), store_(store), hint_(new EmptyState(this)),
      compare_all_(new QAction("Compare them all", this)), allowed_(compared_unasked) {
    addWidget(hint_);
    compare_all_->setObjectName("runs-compare-all");
    connect(compare_all_, &QAction::triggered, this, [this] { allowed_ = offered_; });
}

void Preview::show_hint(const QString& title, const QString& advice, const QList<QAction*>& offers) {
    shown_.clear();
    hint_->set(title, advice, offers);
    setCurrentWidget(hint_);
}

void Preview::show_runs(const std::vector<const db::RunSummary*>& selected) {
    if (selected.size() > allowed_ && !are_one_grid(selected)) {
        offered_ = selected.size();
        show_hint(runs_text(offered_) + " selected", "Reading so many may take a while.", {compare_all_});
        return;
    }
    allowed_ = std::max(compared_unasked, selected.size());
    std::vector<db::RunSummary> wanted(selected.size());
    std::ranges::transform(selected, wanted.begin(), [](const auto* run) { return *run; });
    if (const auto pinned = store_.baseline();
        pinned && std::ranges::count(wanted, *pinned, &db::RunSummary::id) == 0) {
        if (const db::RunSummary baseline = store_.summary(*pinned);
            is_probe(baseline) == is_probe(wanted.front()) && !is_profile(baseline) &&
            !is_profile(wanted.front())) {
            wanted.push_back(baseline);
        }
    }
    if (wanted.size() > 1 && std::ranges::any_of(wanted, is_profile)) {
        show_hint("Profiles are shown one at a time", "The Programs page shows a program before and after.");
        return;
    }
    const auto probe_runs = std::ranges::count_if(wanted, is_probe);
    if (probe_runs > 0 && probe_runs < std::ssize(wanted)) {
        show_hint("Probes compare only with probes", "Select either runs of probes or runs of points.");
        return;
    }
    for (auto& run : wanted) {
        // Typing other notes is no reason to draw again.
        run.annotation.notes = plots::only_point_notes(run.annotation.notes);
    }
    std::ranges::sort(wanted, {},
                      [](const auto& run) { return std::tuple(!run.baseline, run.started, run.id); });
    if (wanted == shown_) {
        return;
    }
    std::vector<Run> runs = read_runs(wanted);
    if (probe_runs > 0) {
        if (probes_ == nullptr) {
            probes_ = new hardware::ProbeView(this);
            addWidget(probes_);
        }
        probes_->set_runs(std::move(runs));
        setCurrentWidget(probes_);
    } else if (runs.size() == 1) {
        show_single(runs.front(), shown_.size() == 1 && shown_.front().id == runs.front().id);
    } else {
        // Charts are made when first needed, which keeps them out of the window's start.
        if (comparison_ == nullptr) {
            comparison_ = new CompareView(this);
            comparison_->setObjectName("runs-comparison");
            addWidget(comparison_);
            connect(comparison_, &CompareView::open_requested, this, &Preview::open_requested);
        }
        comparison_->set_runs(std::move(runs), wanted.size() > selected.size());
        setCurrentWidget(comparison_);
    }
    shown_ = std::move(wanted);
}

// While a grid is being measured, one of its runs changes every second, and the others need not be read
// again.
std::vector<Run> Preview::read_runs(const std::vector<db::RunSummary>& wanted) const {
    std::map<RunId, std::size_t> places;
    for (std::size_t place = 0; currentWidget() == comparison_ && place < shown_.size(); ++place) {
        places[shown_[place].id] = place;
    }
    std::vector<Run> runs(wanted.size());
    std::ranges::transform(wanted, runs.begin(), [&](const db::RunSummary& run) {
        const auto known = places.find(run.id);
        return known != places.end() && shown_[known->second] == run
                   ? comparison_->runs()[known->second]
                   : store_.load(run.id, db::Timelines::skip);
    });
    return runs;
}

void Preview::show_single(const Run& run, bool same_run) {
    if (single_ == nullptr) {
        single_ = new QWidget(this);
        answers_ = views::text_label();
        answers_->setObjectName("run-answers");
        chart_ = new plots::ChartWidget(single_);
        auto* layout = new QVBoxLayout(single_);
        layout->setContentsMargins(6, 6, 0, 0);
        layout->addWidget(answers_);
        layout->addWidget(chart_, 1);
        addWidget(single_);
    }
    answers_->setText(answers_of(run));
    if (!same_run) {
        chart_->reset_zoom();
    }
    chart_->set_chart(plots::describe({&run}));
    setCurrentWidget(single_);
}

} // namespace splitpoint::notebook
