#include "app/window/notebook/transfer.hpp"

#include "app/services/selection/load_runs.hpp"
#include "app/services/session/batch.hpp"
#include "app/services/session/remote.hpp"
#include "app/window/importing/review.hpp"
#include "app/window/notebook/notice.hpp"
#include "app/window/notebook/run_text.hpp"
#include "app/window/plots/export_dialog.hpp"
#include "app/window/report/report.hpp"
#include "app/window/widgets/run_export.hpp"
#include "app/window/widgets/widgets.hpp"
#include "db/merge.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/verdict.hpp"
#include "engine/results/charts/describe_probes.hpp"
#include "engine/results/formats/export.hpp"

#include <QClipboard>
#include <QFile>
#include <QGuiApplication>

#include <algorithm>

namespace splitpoint::notebook {
namespace {

std::string native_path(const QString& path) {
    return QFile::encodeName(path).toStdString();
}

/// Of the largest size whose best point has a timeline.
std::string trace_of_best(const Run& run) {
    auto verdicts = analysis::verdicts_of(run);
    std::ranges::reverse(verdicts);
    for (const auto& verdict : verdicts) {
        const Point* point =
            verdict.best ? analysis::point_with_id(run.points, verdict.best->point_id) : nullptr;
        if (point != nullptr && !point->timeline.spans.empty()) {
            return formats::chrome_trace(run, *point);
        }
    }
    throw InputError("this run has no best point with a timeline");
}

auto writer_of(formats::Format format) {
    return [format](const std::vector<Run>& runs, const QString& path) {
        formats::write_file(native_path(path), formats::render(runs, format));
    };
}

QString runs_name(const std::vector<Run>& runs) {
    return runs.size() == 1 ? QString("run %1").arg(runs.front().id) : runs_text(runs.size());
}

} // namespace

ExportMenu::ExportMenu(const db::Store& store, Banner& banner, QWidget* parent)
    : QMenu(parent), store_(store), banner_(banner) {
    using Runs = const std::vector<Run>&;
    constexpr db::Timelines whole = db::Timelines::load;
    add_file_entry({}, ".csv", writer_of(formats::Format::points_csv));
    add_file_entry({}, "-samples.csv", writer_of(formats::Format::samples_csv));
    add_file_entry({}, ".json", writer_of(formats::Format::json), whole);
    add_file_entry("&Markdown table…", ".md", writer_of(formats::Format::markdown));
    trace_ = add_file_entry(
        "&Timeline of the best point as Chrome trace…", "-trace.json",
        [](Runs runs, const QString& path) {
            formats::write_file(native_path(path), trace_of_best(runs.front()));
        },
        whole);
    addSeparator();
    chart_ = add_entry("C&hart as a figure…", [this](Runs runs) {
        const Run& run = runs.front();
        plots::run_export_dialog(parentWidget(),
                                 run.plan.goal == Goal::probe ? plots::probe_charts({&run}).front()
                                                              : plots::describe({&run}),
                                 std::nullopt);
    });
    add_file_entry("PDF &report…", "-report.pdf", write_joint_report, whole);
    addSeparator();
    add_entry("&Copy Markdown table", [this](Runs runs) {
        QGuiApplication::clipboard()->setText(text_of(formats::render(runs, formats::Format::markdown)));
        banner_.inform(QString("Copied %1 as a Markdown table.").arg(runs_name(runs)));
    });
    command_ = add_entry("Copy c&ommand", [this](Runs runs) {
        const Run& run = runs.front();
        QGuiApplication::clipboard()->setText(
            text_of(command_line(plan_to_repeat(run)) + remote_flags(run.remote.value_or(Remote{}))));
        banner_.inform(QString("Copied the command that repeats run %1.").arg(run.id));
    });
    set_runs({});
}

void ExportMenu::set_runs(const std::vector<const db::RunSummary*>& runs) {
    ids_.resize(runs.size());
    std::ranges::transform(runs, ids_.begin(), &db::RunSummary::id);
    std::ranges::sort(ids_);
    setEnabled(!runs.empty());
    const bool several = runs.size() > 1;
    const bool probes = !runs.empty() && is_probe(*runs.front());
    const bool profile = !runs.empty() && runs.front()->workload == profile_workload;
    setTitle(several ? "Export selected r&uns" : "Export selected r&un");
    actions()[0]->setText(probes ? "&Figures as CSV…" : profile ? "Ca&lls as CSV…" : "&Points as CSV…");
    actions()[1]->setVisible(!profile);
    actions()[1]->setText(probes ? "Curves and &samples as CSV…" : "Raw &samples as CSV…");
    actions()[2]->setText(several ? "Whole runs as &JSON…" : "Whole run as &JSON…");
    trace_->setVisible(!probes && !profile && !several);
    chart_->setVisible(!several);
    command_->setVisible(!profile && !several);
}

QAction* ExportMenu::add_entry(const QString& text, const Work& work, db::Timelines timelines) {
    return addAction(text, this, [this, work, timelines] {
        banner_.attempt([&] {
            if (!ids_.empty()) {
                work(load_runs(store_, ids_, timelines));
            }
        });
    });
}

QAction* ExportMenu::add_file_entry(const QString& text, const QString& ending, const Writer& write,
                                    db::Timelines timelines) {
    const auto export_runs = [this, ending, write](const std::vector<Run>& runs) {
        if (const QString path = views::ask_for_export(parentWidget(), runs, ending); !path.isEmpty()) {
            const views::WaitCursor waiting;
            write(runs, path);
            banner_.inform("Exported to " + path);
        }
    };
    return add_entry(text, export_runs, timelines);
}

QStringList Importer::ask_for_files(QWidget* parent) {
    return views::ask_files_to_open(
        parent, "Import runs",
        "Results (*.json *.jsonl *.csv *.tsv *.txt *.log *.out *.md *.wiki *.db *.sqlite);;All files (*)");
}

void Importer::add_files(const QStringList& paths) {
    std::vector<std::filesystem::path> of_job_array;
    for (const QString& path : paths) {
        if (db::is_database(native_path(path))) {
            record([&] {
                const views::WaitCursor waiting;
                return db::merge(store_, native_path(path));
            });
        } else if (is_batch_result(native_path(path))) {
            of_job_array.emplace_back(native_path(path));
        } else {
            add([&] { return review_import(importing::read_source(native_path(path)), dialog_parent_); });
        }
    }
    if (!of_job_array.empty()) {
        add([&] { return std::vector{read_batch_results(of_job_array)}; });
    }
}

void Importer::add_text(const QString& text) {
    add([&] { return review_import({.name = "pasted text", .text = text.toStdString()}, dialog_parent_); });
}

void Importer::add(const std::function<std::vector<Run>()>& read) {
    record([&] {
        const auto runs = read();
        const views::WaitCursor waiting;
        return store_.insert_all(runs);
    });
}

void Importer::record(const std::function<std::vector<db::Insertion>()>& store) {
    try {
        for (const auto& [id, added] : store()) {
            runs_.push_back(id);
            added_ += added ? 1 : 0;
        }
    } catch (const std::exception& error) {
        problems_ << "Not imported. " + views::sentence(error.what());
    }
}

void Importer::report(Banner& banner) const {
    QStringList lines;
    if (added_ > 0) {
        lines << "Imported " + runs_text(added_) + ".";
    }
    if (const auto known = runs_.size() - added_; known > 0) {
        lines << runs_text(known) + (known == 1 ? " was" : " were") + " here already, and not added again.";
    }
    if (!problems_.isEmpty()) {
        constexpr qsizetype most = 5;
        lines << problems_.mid(0, most);
        if (problems_.size() > most) {
            lines << QString("%1 more files were not imported.").arg(problems_.size() - most);
        }
        banner.complain(lines.join('\n'));
    } else if (!lines.isEmpty()) {
        banner.inform(lines.join(' '));
    }
}

Plan plan_to_repeat(const Run& run) {
    Plan plan = run.plan;
    plan.name = run.annotation.name;
    if (!run.source.empty()) {
        plan.threads = 0;
    }
    if (!run.hardware) {
        plan.devices.clear();
        plan.sizes = analysis::sizes_of(run.points);
    }
    return plan;
}

} // namespace splitpoint::notebook
