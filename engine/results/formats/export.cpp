#include "engine/results/formats/export.hpp"

#include "engine/core/files/atomic_file.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/formats/probe_tables.hpp"
#include "engine/results/formats/profile_table.hpp"

#include <strings.h>

#include <algorithm>

namespace splitpoint::formats {

Format format_of(const std::filesystem::path& file) {
    for (const auto& [ending, format] :
         {std::pair(".csv", Format::points_csv), {".json", Format::json}, {".md", Format::markdown}}) {
        if (::strcasecmp(file.extension().c_str(), ending) == 0) {
            return format;
        }
    }
    throw InputError("the name " + in_quotes(file.filename().string()) + " must end in .csv, .json or .md");
}

std::string render(const Run& run, Format format) {
    const bool of_probes = run.plan.goal == Goal::probe;
    if (run.profile && format == Format::samples_csv) {
        throw InputError("run " + std::to_string(run.id) + " holds a profile, which has no raw samples");
    }
    if (run.profile && format == Format::points_csv) {
        return profile_csv(run.id, *run.profile);
    }
    switch (format) {
    case Format::samples_csv:
        return of_probes ? probe_samples_csv(run) : samples_csv(run);
    case Format::json:
        return run_json(run);
    case Format::markdown:
        return markdown_table(run);
    case Format::points_csv:
        break;
    }
    return of_probes ? probes_csv(run) : points_csv(run);
}

std::string render(const std::vector<Run>& runs, Format format) {
    if (runs.size() == 1) {
        return render(runs.front(), format);
    }
    if (format == Format::json) {
        return runs_json(runs);
    }
    require_one_kind(runs);
    if (format == Format::markdown) {
        return markdown_table(runs);
    }
    std::string text;
    for (const Run& run : runs) {
        // All have the same header, in which no field spans lines.
        const std::string table = render(run, format);
        text.append(table, text.empty() ? 0 : table.find('\n') + 1);
    }
    return text;
}

void require_one_kind(const std::vector<Run>& runs) {
    if (const auto profiled =
            std::ranges::find_if(runs, [](const Run& run) { return run.profile.has_value(); });
        profiled != runs.end() && runs.size() > 1) {
        throw InputError(
            "run " + std::to_string(profiled->id) +
            " holds a profile, which shares no table with other runs; leave it out, or export JSON");
    }
    const auto other = std::ranges::adjacent_find(
        runs, std::not_equal_to{}, [](const Run& run) { return run.plan.goal == Goal::probe; });
    if (other != runs.end()) {
        const Run& probes = other->plan.goal == Goal::probe ? other[0] : other[1];
        throw InputError("run " + std::to_string(probes.id) +
                         " holds probes, which share no table with points; leave it out, or export JSON");
    }
}

void export_run(const Run& run, Format format, const std::filesystem::path& file) {
    write_file(file, render(run, format));
}

} // namespace splitpoint::formats
