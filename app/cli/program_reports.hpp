#pragma once

#include "app/services/exec/forecast.hpp"
#include "engine/core/protocol/json.hpp"

/// What `profile`, `tune` and `whatif` print of a program.
namespace splitpoint::cli {

std::string routines_report(const Profile& profile, std::size_t most_shapes);

/// The table of routines is for the one card that was asked about, or else for this machine.
std::string outlook_report(const Run& run, const exec::ProgramOutlook& outlook);

/// `ceiling`, `here` and `cards`.
Json outlook_json(const exec::ProgramOutlook& outlook);

/// For a shell: runs the profiled program under exec, beside its profile.
std::string rerun_line(const Run& run, const std::string& flags);

} // namespace splitpoint::cli
