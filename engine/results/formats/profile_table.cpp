#include "engine/results/formats/profile_table.hpp"

#include "engine/core/text/names.hpp"
#include "engine/results/formats/csv.hpp"

#include <fmt/core.h>

namespace splitpoint::formats {

std::string profile_csv(RunId id, const Profile& profile) {
    std::string text = fmt::format("{}\n", profile_headings);
    for (const CallGroup& calls : profile.calls) {
        text += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", id, csv_text(calls.name),
                            csv_text(calls.within), name_of(calls.precision), calls.shape.m, calls.shape.n,
                            calls.shape.k, calls.vectors, calls.count, calls.seconds, calls.flops,
                            profile.wall_s);
    }
    return text;
}

} // namespace splitpoint::formats
