#pragma once

#include "app/cli/command.hpp"

namespace splitpoint::cli {

/// For `import`: the run that its files make if they are the results of a job array, and nothing for one file
/// of another kind. Throws InputError.
std::optional<Run> job_array_run(const Call& call);

} // namespace splitpoint::cli
