#include "engine/core/types/limits.hpp"
#include "engine/results/analysis/verdict.hpp"
#include "engine/worker/measure/search.hpp"
#include "tests/engine/worker/measure/simulated_run.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/suite.hpp"

#include <set>

namespace splitpoint::testing {
namespace {

/// Two devices that need these times for all of the work, and a model that is wrong about the first.
SimulatedRun pair_of(double first_s, double second_s, double model_bias, std::uint64_t seed) {
    SimulatedRun world{
        .finish_s =
            [=](double share) {
                return std::array{first_s * (1 - share), second_s * share};
            },
        .predicted_s =
            [=](double share) { return std::max(model_bias * first_s * (1 - share), second_s * share); },
        .noise = 0.004};
    world.plan.goal = Goal::find;
    world.plan.seed = seed;
    return world;
}

/// The true time at the answer over the true optimum.
double regret(SimulatedRun& world) {
    const Run run = world.run();
    const auto true_s = [&](double share) { return std::ranges::max(world.finish_s(share)); };
    double best_s = true_s(0);
    for (int step = 1; step <= 1000; ++step) {
        best_s = std::min(best_s, true_s(step / 1000.0));
    }
    return std::ssize(run.points) > limits::find_shares
               ? INFINITY
               : true_s(*analysis::verdicts_of(run).at(0).best->share) / best_s;
}

} // namespace

class FindTest : public QObject {
    Q_OBJECT

private slots:
    void lands_within_two_percent_though_the_model_is_off() {
        Dice dice(9);
        for (int round = 0; round < 100; ++round) {
            SimulatedRun world =
                pair_of(0.05 * std::pow(60, 2 * dice.fraction() - 1), 0.05, 0.6 + dice.fraction(), round);
            const double loss = regret(world);
            QVERIFY2(loss < 1.02, qPrintable(QString("round %1: %2").arg(round).arg(loss)));
        }
    }

    void an_optimum_at_98_percent_is_found_and_a_hopeless_device_stays_unmeasured() {
        const Run run = pair_of(4.9, 0.1, 1.2, 1).run();
        QVERIFY(std::abs(*analysis::verdicts_of(run).at(0).best->share - 0.98) < 0.004);
        QCOMPARE(std::ranges::count(run.points, 0.0, share_of), 0);
    }

    void both_single_devices_are_measured_when_they_are_close() {
        const Run run = pair_of(0.034, 0.047, 1, 1).run();
        QCOMPARE(
            std::ranges::count(run.points, 0.0, share_of) + std::ranges::count(run.points, 1.0, share_of), 2);
        QCOMPARE(analysis::verdicts_of(run).at(0).kind, analysis::VerdictKind::split);
    }

    void the_samples_that_decide_are_interleaved() {
        SimulatedRun world = pair_of(0.034, 0.047, 1, 1);
        world.plan.samples = 3;
        const Run run = world.run();
        // Each probe executes three times, and keeps one sample.
        const auto count = std::ssize(run.points);
        for (const std::int64_t round : {3, 4}) {
            const auto first = world.sampled_shares.begin() + round * count;
            QCOMPARE(std::ssize(std::set(first, first + count)), count);
        }
        QCOMPARE(run.points[0].samples_s.size(), 3);
    }

    void another_method_gets_more_shares_only_if_its_optimum_has_moved() {
        const auto probed = [](double optimum, double rivals_s) {
            std::vector<double> shares;
            measure::search_again({1, 0.7}, rivals_s, 0, [&](double share) {
                shares.push_back(share);
                return measure::Sighting{1 + std::abs(share - optimum)};
            });
            return shares;
        };
        QCOMPARE(probed(0.93, 1.2), (std::vector{1.0, 0.7, 0.88, 0.955}));
        QCOMPARE(probed(0.93, 0.9), (std::vector{1.0, 0.7}));
        QCOMPARE(probed(0.72, 1.2), (std::vector{1.0, 0.7}));
    }

    void a_sawtooth_does_not_trap_it() {
        // Teeth of up to 25% that the model knows nothing of.
        Dice dice(10);
        int near = 0;
        for (int round = 0; round < 60; ++round) {
            SimulatedRun world = pair_of(0.1, 0.1, 1, round);
            const double period = 0.1 + 0.2 * dice.fraction();
            const double phase = dice.fraction();
            world.finish_s = [=](double share) {
                const double tooth = 1 + 0.25 * (1 - std::fmod(share / period + phase, 1.0));
                return std::array{0.1 * (1 - share) * tooth, 0.1 * share * tooth};
            };
            near += regret(world) < 1.1 ? 1 : 0;
        }
        QVERIFY2(near >= 54, qPrintable(QString::number(near)));
    }

    void a_model_that_writes_a_device_off_does_not_trap_the_search() {
        SimulatedRun world = pair_of(0.01, 0.01, 1, 1);
        world.predicted_s = [](double share) { return 0.01 + 0.02 * share; };
        world.finish_s = [](double share) {
            return std::array{0.01 * (1 - share), share > 0 ? 0.006 + 0.004 * share : 0};
        };
        QVERIFY(regret(world) < 1.15);
    }

    void coarse_work_is_never_split_the_same_way_twice() {
        Dice dice(11);
        for (int round = 0; round < 60; ++round) {
            SimulatedRun world =
                pair_of(0.05 * std::pow(60, dice.fraction()), 0.05, 0.6 + dice.fraction(), round);
            world.parts = dice.one_of({2, 3, 7, 64, 300});
            const Run run = world.run();
            std::set<std::int64_t> dealt;
            for (const Point& point : run.points) {
                dealt.insert(std::llround(point.setting.shares[1] * static_cast<double>(world.parts)));
            }
            QCOMPARE(dealt.size(), run.points.size());
        }
    }

    void a_larger_budget_buys_more_samples() {
        const auto samples_with = [](double budget_s) {
            SimulatedRun world = pair_of(0.01, 0.01, 1, 1);
            world.noise = 0.3;
            world.plan.budget_s = budget_s;
            world.run();
            return world.sampled_shares.size();
        };
        QVERIFY(samples_with(600) > 3 * samples_with(10));
    }

    void other_methods_are_tried_alone_and_at_the_best_split() {
        SimulatedRun world = pair_of(0.3, 0.1, 1, 1);
        world.plan.workload = "small-chain";
        world.plan.sizes = {{10}};
        std::map<Method, std::set<double>> shares;
        const Run run = world.run();
        for (const Point& point : run.points) {
            shares[point.setting.method].insert(point.setting.shares[1]);
        }
        QVERIFY(shares[Method::stepping].size() > 3);
        QCOMPARE(shares[Method::squaring], (std::set{0.0, 0.75, 1.0}));
        QCOMPARE(shares[Method::eigen], std::set{0.0});
    }

    void emulation_is_searched_for_a_best_share_of_its_own() {
        SimulatedRun world = pair_of(0.1, 0.3, 1, 1);
        world.plan.methods = {Method::emulated, Method::native};
        world.emulation_gains = {1, 12};
        const analysis::Verdict verdict = analysis::verdicts_of(world.run()).at(0);
        QCOMPARE(verdict.best->setting.method, Method::emulated);
        QVERIFY(std::abs(*verdict.best->share - 0.8) < 0.015);
        QVERIFY2(verdict.sentence.ends_with("x faster than native arithmetic"), verdict.sentence.c_str());
    }

    void hopeless_or_missing_emulation_costs_one_point() {
        for (const double gain : {0.05, 0.0}) {
            SimulatedRun world = pair_of(3, 0.1, 1, 1);
            world.plan.methods = {Method::native, Method::emulated};
            world.emulation_gains = {0.05, gain};
            const Run run = world.run();
            QCOMPARE(std::ranges::count(run.points, Method::emulated,
                                        [](const Point& point) { return point.setting.method; }),
                     1);
            QCOMPARE(run.points.back().status, gain > 0 ? PointStatus::ok : PointStatus::skipped);
            const analysis::Verdict verdict = analysis::verdicts_of(run).at(0);
            QCOMPARE(verdict.best->setting.method, Method::native);
            QCOMPARE(verdict.detail.ends_with("skipped: it has no int8 units."), gain == 0);
        }
    }

    void a_device_that_always_fails_leaves_the_other_as_the_answer() {
        SimulatedRun world = pair_of(3, 0.1, 1, 1);
        world.finish_s = [](double share) {
            return share > 0 ? throw std::runtime_error("it broke") : std::array{3.0, 0.0};
        };
        QCOMPARE(analysis::verdicts_of(world.run()).at(0).best->share, 0.0);
    }
};

SPLITPOINT_SUITE(FindTest)

} // namespace splitpoint::testing

#include "find_test.moc"
