#include "app/window/report/report.hpp"

#include "app/window/report/html.hpp"
#include "app/window/report/pages.hpp"
#include "app/window/report/run_parts.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/emulation_gain.hpp"
#include "engine/results/analysis/tradeoff.hpp"
#include "engine/results/analysis/trends.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/charts/describe_probes.hpp"
#include "engine/results/formats/columns.hpp"
#include "engine/results/overview/table.hpp"
#include "engine/results/profile/tables.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/tables/points.hpp"
#include "engine/results/tables/probes.hpp"
#include "engine/results/tables/tradeoff.hpp"

#include <fmt/core.h>

#include <map>

namespace splitpoint::report {
namespace {

using Verdicts = std::vector<analysis::Verdict>;

QString introduction(const Run& run) {
    const bool probes = run.plan.goal == Goal::probe;
    std::string what =
        probes ? "Probes" : fmt::format("{} in {}", format_workload(run.plan), name_of(run.plan.precision));
    if (run.hardware) {
        std::vector<std::string> devices;
        for (const std::string& id : run.plan.devices) {
            const DeviceInfo* device = device_in(run, id);
            devices.push_back(device == nullptr ? id : fmt::format("{} [{}]", device->name, id));
        }
        what += (probes ? " of " : fmt::format(", {} memory, on ", name_of(run.plan.memory))) +
                analysis::listed(devices);
    }
    std::string origin = run.source.empty() ? "" : fmt::format("Imported from {}. ", run.source);
    if (!run.version.empty()) {
        origin += fmt::format("Measured by Splitpoint {} at {}, in {}. ", run.version, run.started,
                              format_duration(run.duration_s));
    }
    if (!run.annotation.tags.empty()) {
        origin += fmt::format("Tagged {}.", analysis::listed(run.annotation.tags));
    }
    QString html = paragraph(what) + paragraph(origin, "muted");
    if (const auto reason = formats::untrusted_reason(run)) {
        html += "<p class='alarm'><b>This run is marked untrusted:</b> " + escaped(*reason) + "</p>";
    }
    if (run.status != RunStatus::done) {
        html += paragraph(fmt::format("This run is incomplete ({}). {}", name_of(run.status), run.message),
                          "alarm");
    }
    return html + paragraph(run.annotation.notes);
}

QString answers(const Run& run, const Verdicts& verdicts) {
    if (verdicts.empty()) {
        return paragraph("There is none, as the run has no points.");
    }
    QString html = "<table cellspacing='0'>";
    for (qsizetype index = 0; index < std::min<qsizetype>(std::ssize(verdicts), most_rows); ++index) {
        const analysis::Verdict& verdict = verdicts[index];
        html += QString("<tr><td align='right'><b>%1</b></td><td class='muted'><nobr>%2</nobr></td>"
                        "<td><b>%3.</b> <span class='muted'>%4</span></td></tr>")
                    .arg(escaped(format_shape(verdict.shape)), escaped(overview::brief_verdict(run, verdict)),
                         escaped(verdict.sentence), escaped(verdict.detail));
    }
    html += "</table>" + left_out_note(std::ssize(verdicts));
    for (const auto& crossover : {analysis::crossover_of(run), analysis::emulation_crossover(run)}) {
        html += crossover ? paragraph(crossover->sentence + ".") : QString();
    }
    return html;
}

QString tradeoffs(const Run& run) {
    const std::vector<analysis::TradeoffAnswer> all = analysis::tradeoff_answers(run);
    QString html;
    for (qsizetype index = 0; index < std::min<qsizetype>(std::ssize(all), most_rows); ++index) {
        html += paragraph(fmt::format("Size {}. {}. {}", format_shape(all[index].shape), all[index].sentence,
                                      all[index].detail));
    }
    return html.isEmpty()
               ? html
               : html + left_out_note(std::ssize(all)) + rows_table(tables::brief_tradeoff_table(run)) +
                     paragraph(tables::tradeoff_caption, "muted");
}

/// The run's warnings, then each distinct thing said of its points, with the first point it was said of.
QString doubts(const Run& run) {
    QString html;
    for (const Warning& warning : run.warnings) {
        html += paragraph(warning.message, "alarm");
    }
    std::map<std::string, std::vector<const Point*>> remarks;
    for (const Point& point : run.points) {
        if (!point.message.empty()) {
            remarks[fmt::format("{}: {}", name_of(point.status), point.message)].push_back(&point);
        }
        for (const Warning& label : point.labels) {
            remarks[label.code + ": " + label.message].push_back(&point);
        }
    }
    for (qsizetype shown = 0; const auto& [remark, points] : remarks) {
        if (++shown > most_rows) {
            break;
        }
        const Setting& first = points.front()->setting;
        const std::string others = points.size() > 1 ? fmt::format(" and {} more", points.size() - 1) : "";
        html += paragraph(fmt::format("Size {} at {}{}, {}", format_shape(first.shape), format_setting(first),
                                      others, remark));
    }
    return html + left_out_note(std::ssize(remarks));
}

std::vector<plots::Chart> charts_of(const Run& run, std::size_t sizes) {
    using plots::View;
    std::vector<View> views{plots::default_view({&run})};
    if (views.front() == View::shares) {
        views.push_back(View::chunks);
    }
    if (sizes > 1 && views.front() == View::shares) {
        views.insert(views.end(), {View::heat_map, View::best_share});
    }
    if (sizes > 1 && views.front() != View::sizes) {
        views.push_back(View::sizes);
    }
    if (run.plan.blocks.size() > 1 && views.front() != View::blocks) {
        views.push_back(View::blocks);
    }
    views.insert(views.end(), {View::timeline, View::reuse, View::tradeoff});
    std::vector<plots::Chart> charts;
    for (const View view : views) {
        if (plots::Chart chart = plots::describe({&run}, {.view = view}); chart.empty.empty()) {
            charts.push_back(std::move(chart));
        }
    }
    return charts;
}

Content profile_content(const Run& run, const Profile& profile) {
    const profiles::Account account{.profile = profile};
    Content content{.title = QString::fromStdString(fmt::format("Profile of a program, run {}", run.id)),
                    .charts = {plots::describe({&run})}};
    content.html =
        "<h1>" + escaped(content.title) + "</h1>" + paragraph(profiles::command_text(profile), "muted") +
        paragraph(profiles::headline(profile) + " " + joined(profiles::remarks(profile), " ")) +
        paragraph(run.annotation.notes) +
        section("Routines", rows_table(profiles::routines_table({&account, 1}))) + chart_place +
        section("Shapes", rows_table(shapes_table(account, 40))) + section("Hardware", hardware_of(run));
    return content;
}

Content content_of(const Run& run) {
    if (run.profile) {
        return profile_content(run, *run.profile);
    }
    const bool probes = run.plan.goal == Goal::probe;
    const Verdicts verdicts = analysis::verdicts_of(run);
    const std::string& name = run.annotation.name;
    Content content{
        .title = QString::fromStdString(name.empty() ? fmt::format("Run {}", run.id) : printable(name)),
        .charts = probes ? plots::probe_charts({&run}) : charts_of(run, verdicts.size())};
    std::erase_if(content.charts, [](const plots::Chart& chart) { return !chart.empty.empty(); });
    content.html = "<h1>" + escaped(content.title) + "</h1>" + introduction(run) +
                   (probes ? section("Figures", rows_table(tables::probes_table({&run})))
                           : section("Verdict", answers(run, verdicts))) +
                   section("Time against error", tradeoffs(run)) + section("Warnings", doubts(run)) +
                   section("To reproduce", reproduction(run)) +
                   chart_place.repeated(std::ssize(content.charts)) + section("Hardware", hardware_of(run)) +
                   section("Points", rows_table(tables::brief_points_table(run, verdicts)));
    return content;
}

} // namespace
} // namespace splitpoint::report

void splitpoint::write_report(const Run& run, const QString& path) {
    formats::AtomicFile file(path.toStdString());
    file.write(report::to_pdf(report::content_of(run)).toStdString());
    file.commit();
}
