#include "app/window/report/html.hpp"
#include "app/window/report/pages.hpp"
#include "app/window/report/report.hpp"
#include "app/window/report/run_parts.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/charts/describe_probes.hpp"
#include "engine/results/charts/overview/describe.hpp"
#include "engine/results/formats/columns.hpp"
#include "engine/results/formats/export.hpp"
#include "engine/results/overview/labels.hpp"
#include "engine/results/overview/table.hpp"
#include "engine/results/overview/warnings.hpp"
#include "engine/results/tables/probes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace splitpoint::report {
namespace {

/// The best time, at up to three sizes where a chart holds one, and the best share.
std::vector<plots::Chart> overview_charts(const overview::Overview& all) {
    std::vector<plots::Chart> charts;
    const auto size = std::ranges::find(all.factors, overview::size_key, &overview::Factor::key);
    if (size != all.factors.end() && !overview::arrange(all, {}).only.empty()) {
        const std::size_t last = size->levels.size() - 1;
        for (const std::size_t level : std::set{std::size_t{0}, last / 2, last}) {
            charts.push_back(overview::describe(
                all, {.wishes = {.only = {{overview::size_key, size->levels[level].text}}}}));
        }
    } else {
        charts.push_back(overview::describe(all));
    }
    charts.push_back(overview::describe(all, {.measure = overview::Measure::share}));
    return charts;
}

/// What a reader of the table should know of a run, and how to repeat it.
QString account_of(const Run& run, const std::string& label) {
    const std::string origin =
        joined({run.started, run.hardware ? run.hardware->host : "",
                run.source.empty() ? "" : "imported from " + run.source,
                run.annotation.tags.empty() ? "" : "tagged " + joined(run.annotation.tags)});
    QString html = QString("<p><b>%1</b> <span class='muted'>%2</span></p>")
                       .arg(escaped(joined({fmt::format("Run {}", run.id), label}, ": ")), escaped(origin));
    if (const auto reason = formats::untrusted_reason(run)) {
        html += paragraph("Marked untrusted: " + *reason, "alarm");
    }
    if (run.status != RunStatus::done) {
        html += paragraph(fmt::format("Incomplete ({}). {}", name_of(run.status), run.message), "alarm");
    }
    return html + paragraph(run.annotation.notes) + reproduction(run);
}

QString accounts_of(const overview::RunList& runs) {
    const std::vector<std::string> labels = overview::labels_of(runs);
    QString html;
    for (qsizetype index = 0; index < std::min<qsizetype>(std::ssize(runs), most_rows); ++index) {
        html += account_of(*runs[index], labels[index]);
    }
    return html + left_out_note(std::ssize(runs));
}

/// Each distinct one once, with the runs that it measured.
QString machines_of(const std::vector<Run>& runs) {
    std::vector<std::pair<QString, overview::RunList>> machines;
    for (const Run& run : runs) {
        if (const QString facts = hardware_of(run); !facts.isEmpty()) {
            const auto known = std::ranges::find(machines, facts, &decltype(machines)::value_type::first);
            (known == machines.end() ? machines.emplace_back(facts, overview::RunList{}) : *known)
                .second.push_back(&run);
        }
    }
    QString html;
    for (const auto& [facts, measured] : machines) {
        html +=
            paragraph(measured.size() == runs.size() ? "" : overview::runs_phrase(measured) + ":") + facts;
    }
    return html;
}

Content joint_content(const std::vector<Run>& runs) {
    formats::require_one_kind(runs);
    const overview::RunList list = overview::list_of(runs);
    Content content{.title = QString::fromStdString(overview::title_of(list))};
    QString table;
    if (runs.front().plan.goal == Goal::probe) {
        content.charts = plots::probe_charts(list);
        table = section("Figures", rows_table(tables::probes_table(list)));
    } else {
        const overview::Overview all = overview::overview_of(list);
        content.html = paragraph(overview::caption_of(all));
        content.charts = overview_charts(all);
        table = section("Configurations", rows_table(overview::configurations_table(all, 4), Density::dense));
    }
    std::erase_if(content.charts, [](const plots::Chart& chart) { return !chart.empty.empty(); });
    QString warnings;
    for (const Warning& warning : overview::warnings_of(list)) {
        warnings += paragraph(warning.message, "alarm");
    }
    content.html = "<h1>" + escaped(content.title) + "</h1>" + content.html +
                   chart_place.repeated(std::ssize(content.charts)) + table + section("Warnings", warnings) +
                   section("Runs, and how to reproduce them", accounts_of(list)) +
                   section("Hardware", machines_of(runs));
    return content;
}

} // namespace
} // namespace splitpoint::report

void splitpoint::write_joint_report(const std::vector<Run>& runs, const QString& path) {
    if (runs.size() == 1) {
        write_report(runs.front(), path);
        return;
    }
    formats::AtomicFile file(path.toStdString());
    file.write(report::to_pdf(report::joint_content(runs)).toStdString());
    file.commit();
}
