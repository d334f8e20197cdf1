#pragma once

#include "app/cli/command.hpp"

/// What other commands do with a run that holds a profile.
namespace splitpoint::cli {

std::vector<Command> program_commands();

/// Whether RUN was given, and names such a run.
bool names_profile(Call& call);

/// `whatif` of it.
Answer predict_program(Call& call);

/// The part of `show` behind the run's own facts.
std::string profile_report(const Run& run, bool all_shapes);

/// `compare` of runs of which some hold profiles.
Answer compare_profiles(Call& call, const std::vector<RunId>& ids);

} // namespace splitpoint::cli
