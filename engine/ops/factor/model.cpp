#include "engine/ops/factor/model.hpp"

#include "engine/ops/common/timing.hpp"
#include "engine/ops/split/model.hpp"
#include "engine/runtime/schedule/simulator.hpp"

#include <cmath>

namespace splitpoint::ops::factor {
namespace {

using schedule::Task;

/// The next part is eight times the work, and is timed only if this one took less.
constexpr double longest_grown_s = 0.06;
constexpr double sampling_effort_s = 0.03;

constexpr int upload_kind = -1;
constexpr int download_kind = -2;

/// Tasks of one device and kind have one cost.
std::pair<int, int> cost_key(const Task& task) {
    const int copy = task.activity == Activity::upload ? upload_kind : download_kind;
    return {task.device,
            task.copies() ? copy : static_cast<int>(std::get<kernels::DenseCall>(task.command).routine)};
}

/// What a task's time grows with.
double amount_of(const Task& task) {
    const auto* call = std::get_if<kernels::DenseCall>(&task.command);
    if (call == nullptr || task.amount() > 0) {
        return task.amount();
    }
    // Swaps and unpacking only move elements.
    return 1.0 * call->sizes.n *
           (call->routine == kernels::Routine::swap_rows ? call->sizes.k : call->sizes.n);
}

/// Seconds against amount, by least squares.
class CostLine {
public:
    void add(double amount, double seconds) {
        count_ += 1;
        amounts_ += amount;
        seconds_ += seconds;
        squares_ += amount * amount;
        products_ += amount * seconds;
    }

    /// Noise must not make work look free, so the fixed cost explains at most three quarters of the time.
    double fixed_s() const {
        const double spread = count_ * squares_ - amounts_ * amounts_;
        if (spread <= 0.01 * amounts_ * amounts_) {
            return 0;
        }
        return std::clamp((squares_ * seconds_ - amounts_ * products_) / spread, 0.0,
                          0.75 * seconds_ / count_);
    }

    double amount() const { return amounts_; }
    double rate() const { return seconds_ > 0 ? amounts_ / (seconds_ - count_ * fixed_s()) : 0; }
    double seconds_for(double amount) const { return rate() > 0 ? fixed_s() + amount / rate() : 0; }

private:
    double count_ = 0;
    double amounts_ = 0;
    double seconds_ = 0;
    double squares_ = 0;
    double products_ = 0;
};

double trial_s(Trial& trial) {
    return typical_seconds([&] { return trial.execute(Purpose::sample).seconds; }, sampling_effort_s, 3);
}

class Modeller {
public:
    Modeller(BlockedProblem& problem, Configuration configuration)
        : problem_(problem), configuration_(std::move(configuration)) {}

    Model build() {
        const std::array ends{calibrate(0), calibrate(1)};
        std::array<double, 2> alone_s{};
        for (const int share : {0, 1}) {
            const schedule::Graph& graph = ends[share].trial->job().graph();
            corrections_[share] = ends[share].seconds / simulate(graph);
            alone_s[share] = ends[share].seconds / flops_in(graph);
        }
        try {
            // Devices that work together compete for memory, and perhaps for cores.
            const double balance = std::clamp(alone_s[0] / (alone_s[0] + alone_s[1]), 0.01, 0.99);
            const auto trial =
                problem_.trial_for(configuration_at(balance, std::min(ends[0].part, ends[1].part)));
            corrections_[balance] = trial_s(*trial) / simulate(trial->job().graph());
        } catch (const Unsuitable&) {
            // That part is too small to be divided so, and the ends must do.
        }
        return {{summary(0), summary(1)}, predict_curve([&](double share) {
                    return simulate(problem_.schedule_for(configuration_at(share, 1)).graph) *
                           correction_at(share);
                })};
    }

private:
    struct Calibrated {
        std::unique_ptr<FactorTrial> trial;
        double part = 0;
        double seconds = 0;
    };

    Configuration configuration_at(double share, double part) const {
        Configuration configuration = configuration_;
        configuration.setting.shares = {1 - share, share};
        configuration.part = part;
        return configuration;
    }

    /// Learns from the two largest parts: one alone may have tasks of only one size.
    Calibrated calibrate(double share) {
        Calibrated latest;
        std::unique_ptr<FactorTrial> previous;
        for (double part = 1.0 / 512; part <= 1 && latest.seconds < longest_grown_s; part *= 8) {
            std::unique_ptr<FactorTrial> trial;
            try {
                trial = problem_.trial_for(configuration_at(share, part));
            } catch (const Unsuitable&) {
                if (latest.trial) {
                    break;
                }
                throw;
            }
            if (latest.trial && flops_in(trial->job().graph()) == flops_in(latest.trial->job().graph())) {
                continue;
            }
            const double seconds = trial_s(*trial);
            trial->execute(Purpose::trace);
            previous = std::move(latest.trial);
            latest = {std::move(trial), part, seconds};
        }
        for (const FactorTrial* trial : {previous.get(), latest.trial.get()}) {
            for (int index = 0; trial != nullptr && index < trial->job().graph().size(); ++index) {
                const Task& task = trial->job().graph()[index];
                const auto [start_s, end_s, moduli] = trial->job().records[index];
                costs_[cost_key(task)].add(amount_of(task), end_s - start_s);
            }
        }
        return latest;
    }

    double simulate(const schedule::Graph& graph) {
        const auto seconds = [&](int task) {
            return costs_[cost_key(graph[task])].seconds_for(amount_of(graph[task]));
        };
        return std::max(schedule::simulate(graph, seconds), 1e-9);
    }

    /// What the simulation leaves out, such as the time to launch tasks, was measured at a few shares.
    double correction_at(double share) const {
        const auto above = corrections_.lower_bound(share);
        if (above == corrections_.begin()) {
            return above->second;
        }
        const auto below = std::prev(above);
        return std::lerp(below->second, above->second,
                         (share - below->first) / (above->first - below->first));
    }

    DeviceCost summary(int device) {
        const auto line = [&](auto kind) { return costs_[{device, static_cast<int>(kind)}]; };
        // The routine that does most of the work.
        using kernels::Routine;
        const std::array lines{line(Routine::multiply), line(Routine::symmetric), line(Routine::solve)};
        const CostLine& product = *std::ranges::max_element(lines, {}, &CostLine::amount);
        return {product.rate() / 1e9, line(upload_kind).rate(), line(download_kind).rate(),
                product.fixed_s()};
    }

    BlockedProblem& problem_;
    Configuration configuration_;
    std::map<std::pair<int, int>, CostLine> costs_;
    std::map<double, double> corrections_; ///< Measured over simulated time, by share.
};

} // namespace

Model build_model(BlockedProblem& problem, const Configuration& configuration) {
    return Modeller(problem, configuration).build();
}

} // namespace splitpoint::ops::factor
