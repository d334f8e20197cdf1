#pragma once

#include "engine/core/text/names.hpp"
#include "engine/core/types/run.hpp"
#include "engine/results/tables/table.hpp"
#include "engine/results/whatif/cards.hpp"

#include <memory>
#include <span>

namespace splitpoint::whatif {

/// In rising order of doubt.
enum class Basis {
    measured,
    scaled, ///< From other sizes or shares that were measured on the same device.
    data_sheet,
};

enum class Criterion { time, energy, value };

using splitpoint::name_of;
std::string_view name_of(Basis basis);
std::string_view name_of(Criterion criterion);

/// Throws InputError.
Criterion parse_criterion(std::string_view name);

struct SizeTime {
    Shape shape;
    double seconds = 0;
    Basis basis = Basis::measured;
    RunId run = 0;                      ///< 0 for a data sheet.
    std::optional<Interval> interval_s; ///< Of a measured time that has one.
    std::optional<Interval> range_s;    ///< Of a data sheet's. A best case has an infinite slow end.
};

/// One device that does every size once, alone.
struct Contender {
    std::string name;
    std::string host; ///< Empty for a data sheet, as the next.
    std::string device;
    Basis basis = Basis::measured; ///< The most doubtful of its sizes.
    std::vector<SizeTime> sizes;
    double seconds = 0;
    std::optional<Interval> range_s; ///< As SizeTime's.
    double gflops = 0;
    Precision precision = Precision::f64;
    bool is_best_case = false;      ///< A data sheet's peak, for work that comes nowhere near a peak.
    std::optional<double> energy_j; ///< Of the device alone, without its host.
    bool energy_metered = false;    ///< At every size; otherwise it is a power times a time.
    std::optional<double> price;
    std::optional<double> gflops_per_price;
    bool is_emulated = false;
    bool is_runnable = true; ///< False for emulation on a card for which Splitpoint has none.
    /// The same device when it emulates. Null if the problem cannot be emulated, or for the next reason.
    std::shared_ptr<const Contender> emulated;
    std::string no_emulation; ///< A few words. Empty also for a CPU that was not measured emulating.
};

struct Ranking {
    std::vector<Contender> contenders;    ///< The best natively first; last those that lack the figure.
    std::vector<std::string> left_out;    ///< A sentence for each device that could not be ranked.
    std::vector<std::string> assumptions; ///< A sentence for each reason to doubt the order.
    double accuracy = 0;                  ///< Of emulation; 0 for that of native arithmetic.
};

/// `problem` is a valid plan that gives the workload, precision, memory mode and sizes. Of `runs`, latest
/// first, only those count that are trusted, know their hardware and had that workload, precision and memory
/// mode without a memory cap. Runs of probes among them inform what is predicted, as they do in what-if.
Ranking rank(const Plan& problem, std::span<const Run> runs, const std::vector<Card>& cards,
             Criterion criterion);

/// Ranking::assumptions, from its contenders and the runs that they rest on.
std::vector<std::string> assumptions(const Ranking& ranking, std::span<const Run> runs, Criterion criterion);

/// "H100 is the fastest, 4.1x ahead of RTX 4090 (predicted)."; or what is missing to say so.
std::string verdict(const Ranking& ranking, Criterion criterion);

/// "With emulation allowed, RTX 5090 (emulated, predicted) is the fastest, ..." Each device takes the better
/// of the methods that Splitpoint has for it. Empty if neither of the two leaders then emulates.
std::string emulated_verdict(const Ranking& ranking, Criterion criterion);

/// The best first; last those that lack the figure.
void sort_by(std::vector<Contender>& contenders, Criterion criterion);

/// The columns of ranking_table.
struct RankingColumn {
    static constexpr std::size_t device = 1, where = 2, basis = 3, time = 4, emulated = 5, rate = 6,
                                 energy = 7, price = 8, value = 9;
};

/// A row for each contender, in their order. What is predicted starts with ≈, ≥ or ≤, and what is unknown
/// is empty.
tables::Table ranking_table(const Ranking& ranking, Criterion criterion);

/// Of the contender's time and rate, as the table has them: "≈54–98 ms", "≈11–20 TFLOP/s".
std::string time_text(const Contender& contender);
std::string rate_text(const Contender& contender);

/// Where a figure of a data sheet may lie that is in proportion to its time, or to its rate.
std::optional<Interval> range_like_time(const Contender& contender, double figure);
std::optional<Interval> range_like_rate(const Contender& contender, double figure);

/// The figure that the criterion goes by: seconds, joules, or GFLOP/s for one unit of money.
std::optional<double> figure_of(const Contender& contender, Criterion criterion);
std::optional<Interval> range_of(const Contender& contender, Criterion criterion);
bool is_predicted(const Contender& contender, Criterion criterion);

/// Its name, with where it is if another has the same.
std::string title_of(const Contender& contender, const Ranking& ranking);

} // namespace splitpoint::whatif
