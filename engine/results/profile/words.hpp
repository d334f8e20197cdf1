#pragma once

#include "engine/results/profile/account.hpp"

namespace splitpoint::profiles {

/// As it would be typed into a shell.
std::string command_text(const Profile& profile);

/// The words that have a shell run such a text. command_text gives it back.
std::vector<std::string> shell_command(const std::string& text);

/// "66%", "4.2%", "<0.1%"
std::string share_of_wall(const Profile& profile, double seconds);

/// "4096x16", "2048, with vectors"
std::string shape_text(const CallGroup& calls);

/// "The program ran for 12.3 s, and spent 8.10 s (66%) in BLAS and LAPACK."
std::string headline(const Profile& profile);

/// What a reader of its figures must know, a sentence each: that calls overlapped, or why there are none.
std::vector<std::string> remarks(const Profile& profile);

/// "3 stayed: the CPU was faster at such sizes", for each reason; only the reason if all stayed for it.
std::string stayed_text(const RoutineTotal& total);

/// "2 through Splitpoint; 3 stayed: ..."
std::string handling_text(const RoutineTotal& total);

/// "2.1x faster", "1.2x slower", "about the same"
std::string change_text(double before_s, double after_s);

/// "Under exec the program took 5.00 s, against 10.0 s before: 2.0x faster."
std::string before_and_after(const Profile& before, const Account& after);

} // namespace splitpoint::profiles
