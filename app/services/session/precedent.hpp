#pragma once

#include "db/store.hpp"
#include "engine/results/analysis/verdict.hpp"

#include <functional>

/// The one rule for which stored split applies to a user's product, in `multiply` and in `exec`. A plan,
/// `asked`, gives the workload, precision, memory, cap, methods and accuracy, and the devices and threads if
/// it names any.
namespace splitpoint {

/// The best point of a size that a run has measured to the end, and against some rival.
struct Precedent {
    const db::RunSummary& summary;
    const Run& run; ///< Without the points of methods that were not asked for.
    const analysis::Verdict& verdict;
    const Point& best;
    bool is_held_back = false; ///< By a cap on the devices' memory that the product does not have.
};

/// The trusted runs that may be of this hardware, which only `flaw_of` can settle, in the order in which they
/// are believed: those in the memory asked for first, then those with the emulation asked for, then the
/// host's own, then the latest. Another host will do if its devices have the same names, as a cluster gives a
/// different node each time.
std::vector<db::RunSummary> candidate_runs(const db::Store& store, const Hardware& hardware,
                                           const Plan& asked);

/// Why the run says nothing of such a product on this hardware, as a clause.
std::optional<std::string> flaw_of(const Run& run, const Hardware& hardware, const Plan& asked);

/// For each set of devices and each size that `wants` accepts, offers the precedents among `runs` in their
/// order until `take` accepts one. Those that other programs disturbed come later, and those that were held
/// back last.
void offer_precedents(const db::Store& store, const std::vector<db::RunSummary>& runs,
                      const Hardware& hardware, const Plan& asked,
                      const std::function<bool(const Shape&)>& wants,
                      const std::function<bool(const Precedent&)>& take);

/// As they were set, or as they ended for a dynamic point.
Shares shares_done(const Point& point);

} // namespace splitpoint
