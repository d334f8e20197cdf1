#include "engine/worker/measure/search.hpp"

#include "engine/core/types/limits.hpp"
#include "engine/results/analysis/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

namespace splitpoint::measure {
namespace {

constexpr double ruled_out_factor = 4;
constexpr double always_affordable_s = 0.05;
constexpr double least_share = 0.001;
constexpr double trusted_error = 0.1;
constexpr int balancing_steps = 2;
constexpr double nearby = 0.15; ///< Of the smaller share.
/// A valley is a V whose steep side rises about 3% for each percent of the work, so its floor takes fine
/// steps.
constexpr double fine_step = 0.01;
constexpr double coarse_step = 0.03;

double minor_of(double share) {
    return std::min(share, 1 - share);
}

double part_of(std::int64_t parts) {
    return parts > 1 ? 1 / static_cast<double>(parts) : 0;
}

/// Shares that users can type: half percents, and thousandths near the ends, or whole parts if coarser.
double typable(double share, double part) {
    const double steps = minor_of(share) < 0.1 ? 1000 : 200;
    if (part * steps > 1) {
        const double whole = std::clamp(std::round(share / part) * part, part, 1 - part);
        return std::round(whole * 1e4) / 1e4;
    }
    return std::clamp(std::round(share * steps) / steps, least_share, 1 - least_share);
}

class Search {
public:
    Search(const Model& model, std::int64_t parts, const Probe& probe)
        : model_(model), part_(part_of(parts)), probe_(probe) {}

    void run() {
        const double best_s = analysis::predicted_best(model_)->seconds;
        const double stronger = predicted(1) <= predicted(0) ? 1 : 0;
        visit(stronger);
        if (!seen_[stronger] ||
            predicted(1 - stronger) < std::max(ruled_out_factor * best_s, always_affordable_s)) {
            visit(1 - stronger);
        }
        double share = rounded(predicted_balance());
        for (int step = 0; visit(share) && seen_[share] && step < balancing_steps; ++step) {
            share = rounded(balance_near(share));
        }
        for (bool went_on = true; went_on;) {
            went_on = (is_surprising() && visit(middle_of_widest_gap())) || visit_a_neighbour() ||
                      visit_the_plain_balance();
        }
    }

private:
    double rounded(double share) const { return typable(share, part_); }

    double predicted(double share) const {
        return analysis::predict(model_, share).value_or(std::numeric_limits<double>::infinity());
    }

    /// Returns false if there is no probe left, or one has been made too near for this one to tell anything.
    bool visit(double share) {
        const bool is_near = std::ranges::any_of(seen_, [&](const auto& other) {
            return std::abs(other.first - share) <= std::min(0.004, 0.12 * minor_of(share));
        });
        if (is_near || std::ssize(seen_) == limits::find_shares) {
            return false;
        }
        seen_[share] = probe_(share);
        return true;
    }

    /// The model's best split. Where that is flat, the one that gives the weaker device the most, since only
    /// a split that uses it can gain anything.
    double predicted_balance() const {
        std::vector<Prediction> splits = model_.curve;
        std::erase_if(splits, [](const Prediction& each) { return minor_of(each.share) == 0; });
        const Prediction lowest = std::ranges::min(splits, {}, &Prediction::seconds);
        double share = lowest.share;
        for (const Prediction& other : splits) {
            if (other.seconds < 1.005 * lowest.seconds && minor_of(other.share) > minor_of(share)) {
                share = other.share;
            }
        }
        return share;
    }

    static double balance_from(double share, const Sighting& sighting) {
        const double first_rate = (1 - share) / sighting.finish_s[0];
        const double second_rate = share / sighting.finish_s[1];
        const double balance = second_rate / (first_rate + second_rate);
        return std::isfinite(balance) ? balance : share; // A tiny problem may leave a device nothing.
    }

    /// A few samples of a CPU are too noisy to balance on, so the probes nearby count too.
    double balance_near(double share) const {
        std::vector<double> balances;
        for (const auto& [other, sighting] : seen_) {
            if (sighting && std::abs(other - share) <= nearby * minor_of(share)) {
                balances.push_back(balance_from(other, *sighting));
            }
        }
        return std::accumulate(balances.begin(), balances.end(), 0.0) / static_cast<double>(balances.size());
    }

    std::optional<double> best_split() const {
        std::optional<double> best;
        for (const auto& [share, sighting] : seen_) {
            if (sighting && minor_of(share) > 0 && (!best || sighting->seconds < seen_.at(*best)->seconds)) {
                best = share;
            }
        }
        return best;
    }

    /// An untried step to either side of the best split, first towards the device that finished
    /// early.
    bool visit_a_neighbour() {
        const auto best = best_split();
        if (!best) {
            return false;
        }
        const auto& finish_s = seen_[*best]->finish_s;
        const bool on_floor = minor_of(*best) > 0.1 &&
                              std::ranges::max(finish_s) < (1 + trusted_error) * std::ranges::min(finish_s);
        const double towards = finish_s[0] > finish_s[1] ? 1 : -1;
        const double coarse = towards * std::max(std::min(0.3 * minor_of(*best), coarse_step), part_);
        const double fine = on_floor ? towards * std::max(fine_step, part_) : coarse;
        // The floor may be that of one tooth of a sawtooth, which only a coarse step leaves.
        return std::ranges::any_of(std::array{coarse, -fine, fine, -coarse},
                                   [&](double step) { return visit(rounded(*best + step)); });
    }

    /// A wrong model can trap the search at one end, where fixed costs hide the weaker device's rate. So two
    /// devices that are alike alone get the share that their own times suggest.
    bool visit_the_plain_balance() {
        const auto first = seen_.find(0);
        const auto second = seen_.find(1);
        if (first == seen_.end() || second == seen_.end() || !first->second || !second->second) {
            return false;
        }
        const double share = first->second->seconds / (first->second->seconds + second->second->seconds);
        const auto is_near = [&](const auto& probed) { return std::abs(probed.first - share) < 0.15; };
        return minor_of(share) > 1 / (1 + ruled_out_factor) && std::ranges::none_of(seen_, is_near) &&
               visit(rounded(share));
    }

    /// Whether the splits so far depart from the model's shape. A common factor is no surprise.
    bool is_surprising() const {
        std::vector<double> ratios;
        for (const auto& [share, sighting] : seen_) {
            if (sighting && std::isfinite(predicted(share))) {
                ratios.push_back(sighting->seconds / predicted(share));
            }
        }
        // Neighbours come first, and the last probe is kept for a neighbour of whatever turns up.
        const bool has_turn = std::ssize(seen_) >= 4 && std::ssize(seen_) < limits::find_shares - 1;
        return has_turn && !ratios.empty() &&
               std::ranges::max(ratios) > (1 + trusted_error) * std::ranges::min(ratios);
    }

    /// The share farthest from every probe, among those that the model does not put far behind the best seen.
    double middle_of_widest_gap() const {
        const double best = best_split().value_or(0.5);
        const double bound_s = (1 + 2 * trusted_error) * predicted(best);
        double farthest = best;
        double widest = 0;
        for (const Prediction& each : model_.curve) {
            double gap = 1;
            for (const auto& probed : seen_) {
                gap = std::min(gap, std::abs(probed.first - each.share));
            }
            if (each.seconds <= bound_s && gap > widest) {
                widest = gap;
                farthest = each.share;
            }
        }
        return rounded(farthest);
    }

    const Model& model_;
    double part_; ///< The share of one indivisible part, or 0.
    const Probe& probe_;
    std::map<double, std::optional<Sighting>> seen_;
};

} // namespace

void search(const Model& model, std::int64_t parts, const Probe& probe) {
    Search(model, parts, probe).run();
}

void search_rival(const Model& model, double best_s, std::int64_t parts, const Probe& probe) {
    const auto predicted = [&](double share) { return analysis::predict(model, share).value_or(INFINITY); };
    if (analysis::predicted_best(model).value_or(Prediction{}).seconds < ruled_out_factor * best_s ||
        !probe(predicted(1) <= predicted(0) ? 1 : 0)) {
        search(model, parts, probe);
    }
}

void search_again(const std::vector<double>& shares, double best_s, std::int64_t parts, const Probe& probe) {
    std::vector<Prediction> seen;
    for (const double share : shares) {
        if (const auto sighting = probe(share)) {
            seen.push_back({share, sighting->seconds});
        }
    }
    const auto split =
        std::ranges::find_if(seen, [](const Prediction& each) { return minor_of(each.share) > 0; });
    if (split == seen.end()) {
        return;
    }
    const Prediction best = std::ranges::min(seen, {}, &Prediction::seconds);
    if (minor_of(best.share) > 0 || best.seconds > best_s) {
        return;
    }
    std::set<double> between;
    for (const double way : {0.15, 0.4}) {
        between.insert(typable(std::lerp(best.share, split->share, way), part_of(parts)));
    }
    between.erase(split->share);
    std::ranges::for_each(between, probe);
}

} // namespace splitpoint::measure
