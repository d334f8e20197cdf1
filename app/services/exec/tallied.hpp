#pragma once

#include "app/services/exec/program.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/core/types/run.hpp"
#include "engine/results/profile/account.hpp"

namespace splitpoint::exec {

/// The calls of all the program's threads and processes, with the reasons of those that stayed.
profiles::Account account_of(const offload::Board& board, const Ending& ending);

/// The run that stores a profile. Without a name it gets its command's.
Run run_of(Profile profile, const Ending& ending, const Hardware& hardware, const std::string& name = {});

/// Throws InputError if the run holds none.
const Profile& profile_in(const Run& run);

} // namespace splitpoint::exec
