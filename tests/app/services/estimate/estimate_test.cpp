#include "app/services/estimate/estimate.hpp"
#include "db/store.hpp"
#include "tests/db/sample_run.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

using namespace splitpoint;

class EstimateTest : public QObject {
    Q_OBJECT

    Run run_ = testing::sample_run();
    Hardware hardware_ = run_.hardware.value_or(Hardware());

private slots:
    void counts_points_memory_and_executions() {
        const Plan plan{.sizes = {{1000, 1000, 1000}}, .devices = {"cpu"}, .samples = 8};
        const Estimate cost = estimate(plan, hardware_, {{"cpu", {{.gflops = 2}}}});
        QCOMPARE(cost.points, 1);
        QCOMPARE(cost.host_bytes, 24'000'000);
        QVERIFY(cost.calibrated);
        // Eight samples of a second, two untimed executions and the start.
        QCOMPARE(qRound(cost.seconds.low), 11);
        QVERIFY(!estimate(plan, hardware_, {}).calibrated);
    }

    void counts_time_against_error() {
        const Plan plan{
            .sizes = {{1000, 1000, 1000}}, .devices = {"cpu"}, .samples = 8, .methods = {Method::emulated}};
        const Estimate cost = estimate(plan, hardware_, {{"cpu", {{.gflops = 2}}}});
        QCOMPARE(cost.host_bytes, 36'000'000);
        // Nine executions of each of seven alternatives or more, at a second each.
        QVERIFY(cost.seconds.low > 20 && cost.seconds.high > 63);
    }

    void allows_for_calibration_and_the_whole_budget() {
        const KnownCosts known{{"cpu", {{.gflops = 100}}}, {"cuda:0", {{.gflops = 100}}}};
        Plan plan{.sizes = std::vector<Shape>{{8, 8, 8}, {9, 9, 9}, {10, 10, 10}, {11, 11, 11}},
                  .devices = {"cpu", "cuda:0"}};
        // The start, and half a second of calibration a size.
        QCOMPARE(qRound(estimate(plan, hardware_, known).seconds.low), 3);
        plan.sizes = {{1000, 1000, 1000}};
        plan.budget_s = 20;
        const Interval sweep = estimate(plan, hardware_, known).seconds;
        QVERIFY(sweep.low < 5);
        QVERIFY(sweep.high > 23 && sweep.high < 33);
        plan.goal = Goal::find;
        QVERIFY(estimate(plan, hardware_, known).seconds.high < 5);
    }

    void a_shortcut_does_not_cost_the_steps_that_it_saves() {
        Plan plan{.workload = "small-chain", .devices = {"cpu"}, .samples = 8, .methods = {Method::stepping}};
        const KnownCosts known{{"cpu", {{.gflops = 10}}}};
        QCOMPARE(qRound(estimate(plan, hardware_, known).seconds.low), 11);
        plan.methods = {Method::squaring};
        QCOMPARE(qRound(estimate(plan, hardware_, known).seconds.low), 1);
    }

    void emulation_is_only_guessed_and_calibrates_nothing() {
        Plan plan{.sizes = {{1000, 1000, 1000}}, .devices = {"cpu"}, .samples = 8};
        plan.methods = {Method::emulated};
        const Estimate cost = estimate(plan, hardware_, {{"cpu", {{.gflops = 2}}}});
        QVERIFY(!cost.calibrated && cost.seconds.high > 5 * cost.seconds.low);
        Run emulated = run_;
        QVERIFY(!costs_of(emulated).empty());
        emulated.plan.methods = plan.methods;
        QVERIFY(costs_of(emulated).empty());
    }

    void a_first_guess_of_the_cpu_counts_only_the_threads_that_work() {
        // Its bound is that of 256 hardware threads, of which the job has 4 cores.
        Hardware node{
            .cpu = {.usable_cores = 4, .instruction_sets = {"AVX2"}},
            .devices = {{.id = "cpu", .compute_units = 64, .peak_gflops = {{Precision::f64, 26'000}}}}};
        Plan plan{.sizes = {{10'000, 10'000, 10'000}}, .devices = {"cpu"}, .samples = 8};
        const auto covers = [&](double gflops) {
            const Interval guess = estimate(plan, node, {}).seconds;
            const double real_s = estimate(plan, node, {{"cpu", {{.gflops = gflops}}}}).seconds.low;
            return guess.low < real_s && real_s < guess.high;
        };
        QVERIFY(covers(4 * 35) && !covers(35));
        plan.threads = 1;
        QVERIFY(covers(35) && !covers(4 * 35));
        plan.threads = 0;
        node.devices[0].compute_units = 1; // A serial BLAS
        QVERIFY(covers(35) && !covers(4 * 35));
    }

    void the_cpus_rate_follows_its_threads() {
        const Hardware box{.cpu = {.usable_cores = 8}, .devices = {{.id = "cpu"}}};
        const auto seconds = [&](int threads) {
            const Plan plan{
                .sizes = {{1000, 1000, 1000}}, .devices = {"cpu"}, .threads = threads, .samples = 8};
            return qRound(estimate(plan, box, {{"cpu", {{.gflops = 2}, 4}}}).seconds.low);
        };
        QCOMPARE(seconds(4), 11);
        QCOMPARE(seconds(1), 41);
        QCOMPARE(seconds(0), 6);
        QCOMPARE(seconds(64), 6);
    }

    void a_slice_has_its_part_of_the_cards_rate() {
        const Hardware box{.devices = {{.id = "cuda:0",
                                        .compute_units = 100,
                                        .peak_gflops = {{Precision::f64, 10'000}},
                                        .slice_sizes = {2, 4, 60}}}};
        Plan plan{.sizes = {{10'000, 10'000, 10'000}}, .devices = {"cuda:0/2"}, .samples = 8};
        // Ten executions of 10 s, the start, and the operands.
        QCOMPARE(qRound(estimate(plan, box, {{"cuda:0/2", {{.gflops = 200}}}}).seconds.low), 102);
        QCOMPARE(qRound(estimate(plan, box, {{"cuda:0/4", {{.gflops = 400}}}}).seconds.low), 102);
        QCOMPARE(qRound(estimate(plan, box, {{"cuda:0", {{.gflops = 10'000}}}}).seconds.low), 102);
        QCOMPARE(qRound(estimate(plan, box, {}).seconds.low), 113);
        plan.devices = {"cuda:0/3"};
        VERIFY_REFUSED(estimate(plan, box, {}), "2, 4, 60");
        plan.devices = {"cuda:0/60", "cuda:0/60"};
        VERIFY_REFUSED(estimate(plan, box, {}), "100");
    }

    void learns_from_trusted_runs_only() {
        const QTemporaryDir folder;
        db::Store store(folder.filePath("runs.db").toStdString());
        const RunId id = store.insert(run_).id;
        QCOMPARE(known_costs(store, hardware_, run_.plan).at("cuda:0").cost.gflops, 150.0);
        QVERIFY(known_costs(store, hardware_, {.precision = Precision::f32}).empty());
        store.annotate(id, {.untrusted = "faulty"});
        QVERIFY(known_costs(store, hardware_, run_.plan).empty());
    }

    void refuses_what_this_machine_cannot_run() {
        Hardware small = hardware_;
        small.cpu.memory_bytes = 1 << 20;
        VERIFY_REFUSED(estimate(run_.plan, small, {}), "size 1024 needs 24");
        small.devices[1].unsupported[Precision::f64] = "no FP64 units";
        VERIFY_REFUSED(estimate(run_.plan, small, {}), "no FP64 units");
        small.devices.pop_back();
        VERIFY_REFUSED(estimate(run_.plan, small, {}), "no device cuda:0");
    }
};

SPLITPOINT_SUITE(EstimateTest)
#include "estimate_test.moc"
