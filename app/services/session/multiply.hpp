#pragma once

#include "app/services/session/session.hpp"

namespace splitpoint {

struct MultiplyOutcome {
    RunStatus status = RunStatus::done; ///< Only `done` has written the output file.
    std::string message;                ///< Why it failed or was interrupted.
    Plan plan;                          ///< As it ran, with its devices, size and share.
    std::optional<Point> point;
    std::vector<Warning> warnings;
    std::optional<RunId> split_from; ///< The stored run whose best split was used.
    std::string split_reason;        ///< A sentence that says which split was used, and why.
    /// Of two methods that the plan allows, the one that a stored run found slower.
    std::optional<Method> ruled_out;
};

/// A sentence that says which method ran. Empty unless the plan allows emulation.
std::string method_sentence(const MultiplyOutcome& product);

/// Multiplies the plan's a_file by its b_file into its output_file; nothing is stored. Unless the plan has a
/// share, it takes the best split of the nearest size among the trusted runs on this hardware. Throws
/// InputError and WorkerError. `on_started` is not called.
MultiplyOutcome multiply_files(db::Store& store, Plan plan, const SessionOptions& options = {});

} // namespace splitpoint
