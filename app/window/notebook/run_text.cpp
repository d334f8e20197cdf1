#include "app/window/notebook/run_text.hpp"

#include "app/window/models/table_model.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"

#include <QLocale>
#include <QRegularExpression>
#include <QStringList>

#include <algorithm>

namespace splitpoint::notebook {
namespace {

std::vector<std::string> size_words(const std::vector<Shape>& sizes) {
    std::vector<std::string> words(sizes.size());
    std::ranges::transform(sizes, words.begin(), format_shape);
    return words;
}

} // namespace

QString text_of(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), std::ssize(utf8));
}

bool is_probe(const db::RunSummary& run) {
    return run.workload == db::probe_workload;
}

QString runs_text(std::size_t count) {
    return QLocale(QLocale::English).toString(qulonglong{count}) + (count == 1 ? " run" : " runs");
}

QString title_of(const db::RunSummary& run) {
    if (!run.annotation.name.empty()) {
        return text_of(printable(run.annotation.name));
    }
    return run.source.empty() ? "Unnamed run" : text_of(printable(run.source));
}

QString devices_text(const db::RunSummary& run) {
    static const QRegularExpression padding(R"(\((R|TM)\)|\b(NVIDIA|GeForce|AMD|Intel|Processor)\b)");
    constexpr qsizetype longest = 22;
    QStringList names;
    for (std::size_t place = 0; place < std::min(run.devices.size(), run.device_names.size()); ++place) {
        const QString name = text_of(printable(run.device_names[place])).remove(padding).simplified();
        const bool is_one_of_several = run.devices.size() > 1;
        if (is_one_of_several && is_cpu(run.devices[place])) {
            names << "CPU";
        } else {
            names << (is_one_of_several ? models::cut_short(name.toStdString(), longest) : name);
        }
    }
    return names.join(" + ");
}

QString sizes_text(const db::RunSummary& run) {
    if (run.sizes.size() <= 3) {
        return text_of(joined(size_words(run.sizes)));
    }
    const auto [least, most] = std::ranges::minmax(run.sizes, {}, volume);
    return QString("%1 to %2 (%3 sizes)")
        .arg(text_of(format_shape(least)), text_of(format_shape(most)), QString::number(run.sizes.size()));
}

QString problem_text(const db::RunSummary& run) {
    if (is_probe(run) || run.workload == profile_workload) {
        return text_of(run.workload);
    }
    QString text = text_of(run.workload) + ' ' + text_of(name_of(run.precision));
    if (run.emulation) {
        text += text_of(", emulation" + accuracy_phrase(*run.emulation));
    }
    return run.memory == MemoryMode::pinned ? text : text + ", " + text_of(name_of(run.memory));
}

QString top_rate_text(const db::RunSummary& run) {
    const Plan plan{.workload = run.workload, .precision = run.precision};
    return run.top_gflops ? text_of(format_rate(plan, run.top_method, *run.top_gflops)) : QString();
}

QString search_text(const db::RunSummary& run) {
    const auto& [name, tags, notes, untrusted] = run.annotation;
    const QStringList parts{text_of(name),
                            text_of(joined(tags, " ")),
                            text_of(notes),
                            untrusted ? "untrusted " + text_of(*untrusted) : QString(),
                            text_of(run.source),
                            text_of(run.host),
                            text_of(joined(run.devices, " ")),
                            text_of(joined(run.device_names, " ")),
                            text_of(joined(size_words(run.sizes), " ")),
                            problem_text(run),
                            text_of(name_of(run.status)),
                            views::local_time(run.started)};
    return parts.join(' ').toCaseFolded();
}

std::vector<std::string> parse_tags(const QString& text) {
    std::vector<std::string> tags;
    for (const auto& part : text.split(',')) {
        auto tag = part.simplified().toStdString();
        if (!tag.empty() && std::ranges::find(tags, tag) == tags.end()) {
            tags.push_back(std::move(tag));
        }
    }
    return tags;
}

} // namespace splitpoint::notebook
