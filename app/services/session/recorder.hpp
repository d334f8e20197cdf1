#pragma once

#include "app/services/session/conversation.hpp"
#include "db/store.hpp"

/// From a conversation into the store. Internal to this folder.
namespace splitpoint {

/// Measures a plan as a new run.
Run record_new_run(db::Store& store, const Plan& plan, const SessionOptions& options);

/// More results for a stored run.
struct Addition {
    Plan plan;
    std::vector<Setting> skip;
    std::optional<bool> points_only; ///< See Request.
    /// Fits the worker's results to those that the run has, before they are stored.
    std::function<void(std::vector<Event>&)> adapt = [](std::vector<Event>&) {};
    /// Gives the last results, if the worker finishes.
    std::function<void(std::vector<Event>&)> conclude = [](std::vector<Event>&) {};
    /// Whether the run's status becomes that of the addition. If not, only whole sizes join the run.
    bool completes_run = false;
};

/// On the run's own machine, unless the options name one. Throws InputError, and leaves the run untouched, if
/// the hardware or the version is no longer what it ran on.
Extended record_addition(db::Store& store, const Run& run, const Addition& addition, SessionOptions options);

} // namespace splitpoint
