#include "engine/core/matrices/matrix_file.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/ops/factor/ownership.hpp"
#include "engine/ops/factor/problem.hpp"
#include "tests/engine/ops/dense/outcome.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

namespace splitpoint::testing {
namespace {

using ops::Purpose;
using ops::factor::Configuration;
using ops::factor::Factorization;
using ops::factor::FactorProblem;

constexpr std::array factorizations{Factorization::cholesky, Factorization::lu};
constexpr std::array methods{Method::local_panels, Method::cpu_panels, Method::gpu_panels};

Plan plan_of(Factorization factorization) {
    return {.workload = factorization == Factorization::lu ? "lu" : "cholesky"};
}

Configuration split(const Shares& shares, int block, Method method = methods[0], int variant = 0) {
    return {{.shares = shares, .method = method, .block = block}, variant};
}

Configuration baseline(Strategy strategy, const Shares& shares) {
    return {{.strategy = strategy, .shares = shares}};
}

/// The elements that the factorization defines, in f64.
std::vector<double> factors_of(const FactorProblem& problem, Factorization factorization) {
    const std::int64_t order = problem.matrix().rows();
    std::vector<double> factors;
    for (std::int64_t index = 0; index < order * order; ++index) {
        if (factorization == Factorization::lu || index % order >= index / order) {
            factors.push_back(problem.matrix().result().as<double>()[index]);
        }
    }
    return factors;
}

bool agree(const std::vector<double>& one, const std::vector<double>& other) {
    return std::ranges::equal(one, other, [](double a, double b) { return std::abs(a - b) < 1e-9; });
}

/// A matrix file, and a plan that names it.
struct UsersMatrix {
    UsersMatrix(Factorization factorization, std::vector<double> by_rows, std::int64_t rows)
        : plan(plan_of(factorization)) {
        plan.a_file = folder.filePath("a.npy").toStdString();
        const std::int64_t columns = std::ssize(by_rows) / rows;
        write_matrix(plan.a_file, Precision::f64, {reinterpret_cast<std::byte*>(by_rows.data()), columns},
                     rows, columns);
    }

    QTemporaryDir folder;
    Plan plan;
};

} // namespace

class FactorTest : public QObject {
    Q_OBJECT

private slots:
    void any_schedule_gives_lapacks_factors() {
        int ran = 0;
        int out_of_core = 0;
        for (std::uint64_t seed = 0; seed < 240; ++seed) {
            Dice dice(seed);
            const Factorization factorization = factorizations.at(seed % 2);
            Plan plan = plan_of(factorization);
            plan.memory = dice.one_of({MemoryMode::pinned, MemoryMode::pageable, MemoryMode::resident});
            const std::int64_t order =
                dice.one_of({dice.between(1, 20), dice.between(40, 96), dice.between(40, 96)});
            const auto block = static_cast<int>(dice.between(2, 8));
            const std::int64_t cap =
                plan.memory == MemoryMode::resident ? 0 : dice.one_of({0, 28'000, 40'000});
            Rig rig({"cpu", "sim:0", "sim:1"}, cap, seed);
            FactorProblem problem(factorization, plan, {order}, *rig.machine);
            QCOMPARE(outcome_of(problem, baseline(Strategy::lapack, {1, 0, 0})), "");
            const std::vector<double> expected = factors_of(problem, factorization);

            const Configuration configuration =
                split(dice.one_of({Shares{0, 1, 0}, dice.shares(3), dice.shares(3)}), block,
                      methods.at(dice.between(0, 2)), static_cast<int>(dice.between(0, 3)));
            const QString outcome = outcome_of(problem, configuration);
            if (outcome.contains("smaller blocks divide")) {
                continue;
            }
            const QString context = QString("seed %1: %2").arg(seed).arg(outcome);
            QVERIFY2(outcome.isEmpty() && agree(factors_of(problem, factorization), expected),
                     qPrintable(context));
            QVERIFY2(cap == 0 || std::max(rig.gpus[0].peak_bytes, rig.gpus[1].peak_bytes) <= cap,
                     qPrintable(context));
            ++ran;
            out_of_core += std::ranges::any_of(problem.schedule_for(configuration).loads,
                                               [](const auto& load) { return load.second.out_of_core; });
        }
        QVERIFY(ran > 150 && out_of_core > 15);
    }

    void the_default_block_follows_the_size_and_the_methods_the_devices() {
        Plan plan = plan_of(Factorization::lu);
        for (const auto& [order, block] :
             {std::pair{100, 16}, {1000, 48}, {4096, 256}, {7000, 384}, {16'384, 512}, {140'000, 1024}}) {
            QCOMPARE(variants_for(plan, {order}).front().block, block);
        }
        using Devices = std::vector<std::string>;
        for (const Devices& devices : {Devices{"cpu"}, Devices{"cuda:0"}, Devices{"cuda:0", "cuda:1"}}) {
            plan.devices = devices;
            QCOMPARE(variants_for(plan, {100}).size(), 1);
        }
        plan.devices = {"cuda:0", "cpu"};
        QCOMPARE(variants_for(plan, {100}).size(), 3);
    }

    void columns_are_dealt_near_every_share() {
        for (const Factorization factorization : factorizations) {
            for (int thousandths = 0; thousandths <= 1000; ++thousandths) {
                const double share = thousandths / 1000.0;
                const auto ownership = ops::factor::deal_columns(factorization, {16'384, 512},
                                                                 {{.share = 1 - share}, {.share = share}});
                QVERIFY(std::abs(ownership.shares[1] - share) < 0.003);
            }
        }
    }

    void a_device_that_ignores_its_waits_is_caught() {
        Rig rig({"sim:0"});
        rig.gpus[0].ignores_waits = true;
        FactorProblem problem(Factorization::lu, plan_of(Factorization::lu), {64}, *rig.machine);
        QVERIFY(!outcome_of(problem, split({1}, 8)).isEmpty());
    }

    void real_devices_give_lapacks_factors_data() { add_accelerator_rows(); }

    void real_devices_give_lapacks_factors() {
        FETCH_ACCELERATOR();
        for (const Factorization factorization : factorizations) {
            for (const MemoryMode memory : {MemoryMode::pinned, MemoryMode::pageable, MemoryMode::resident}) {
                Rig rig({"cpu", id.toStdString()}, memory == MemoryMode::pageable ? 1'300'000 : 0);
                Plan plan = plan_of(factorization);
                plan.memory = memory;
                FactorProblem problem(factorization, plan, {401}, *rig.machine);
                QCOMPARE(outcome_of(problem, baseline(Strategy::lapack, {1, 0})), "");
                const std::vector<double> expected = factors_of(problem, factorization);
                std::vector configurations{split({0, 1}, 41),
                                           split({0.4, 0.6}, 41, methods.at(static_cast<int>(memory)))};
                if (memory == MemoryMode::pinned) {
                    configurations.insert(configurations.end(), {baseline(Strategy::cusolver, {0, 1}),
                                                                 split({0, 1}, 150, methods[1])});
                }
                for (const Configuration& configuration : configurations) {
                    QCOMPARE(outcome_of(problem, configuration), "");
                    QVERIFY(agree(factors_of(problem, factorization), expected));
                }
            }
            Rig rig({"cpu", id.toStdString()});
            Plan single = plan_of(factorization);
            single.precision = Precision::f32;
            FactorProblem problem(factorization, single, {150}, *rig.machine);
            QCOMPARE(outcome_of(problem, split({0.5, 0.5}, 20)), "");
        }
    }

    void a_gpu_alone_moves_each_element_once_and_while_it_computes() {
        for (const Factorization factorization : factorizations) {
            Rig rig({"cpu", "sim:0"});
            Plan plan = plan_of(factorization);
            plan.memory = MemoryMode::pageable;
            FactorProblem problem(factorization, plan, {512}, *rig.machine);
            const auto trial = problem.trial_for(split({0, 1}, 32));
            const ops::Execution execution = trial->execute(Purpose::check);
            QVERIFY(!problem.verify().fault);
            const std::int64_t tiles = factorization == Factorization::lu ? 16 * 16 : 16 * 17 / 2;
            QCOMPARE(execution.work[0].finish_s, 0);
            QCOMPARE(execution.work[1].transfer, Route::staged);
            QCOMPARE(execution.work[1].uploaded_bytes, tiles * 32 * 32 * 8);
            QCOMPARE(execution.work[1].downloaded_bytes, tiles * 32 * 32 * 8 + std::int64_t{16} * 33 * 4);

            // Panels are factored before the last upload is needed, and after the first download can start.
            std::string order;
            for (const auto& task : trial->job().graph().tasks()) {
                order += task.activity == Activity::upload ? "u"
                         : task.copies()                   ? "d"
                         : task.b.store == 1               ? "P"
                                                           : "";
            }
            QVERIFY(std::count(order.begin(), order.begin() + order.rfind('u'), 'P') >= 6);
            QVERIFY(std::count(order.begin() + order.find('d'), order.end(), 'P') >= 6);
        }
    }

    void every_route_gives_the_factors_beside_a_working_cpu() {
        for (const Factorization factorization : factorizations) {
            Rig rig({"cpu", "sim:0"});
            Plan plan = plan_of(factorization);
            plan.memory = MemoryMode::pageable;
            FactorProblem problem(factorization, plan, {480}, *rig.machine);
            for (const Route route : {Route::staged, Route::registered, Route::driver}) {
                Configuration configuration = split({0.25, 0.75}, 32);
                configuration.route = route;
                const auto trial = problem.trial_for(configuration);
                rig.gpus[0].registrations = 0;
                const std::vector<DeviceWork> work = trial->execute(Purpose::check).work;
                QVERIFY(!problem.verify().fault);
                QCOMPARE(work[1].transfer, route);
                QCOMPARE(rig.gpus[0].registrations.load(), route == Route::registered ? 2 : 0);
                QCOMPARE(work[1].threads > 0, route == Route::staged);
                QVERIFY(work[0].threads + work[1].threads <= rig.machine->worker_cores());
            }
        }
    }

    void a_limit_on_pinning_leaves_the_other_routes() {
        Rig rig({"sim:0"});
        rig.gpus[0].most_registered_bytes = 4096;
        Plan plan = plan_of(Factorization::lu);
        plan.memory = MemoryMode::pageable;
        FactorProblem problem(Factorization::lu, plan, {300}, *rig.machine);
        QCOMPARE(outcome_of(problem, split({1}, 64).setting), "");
    }

    void the_timeline_has_every_activity_and_all_the_work() {
        Rig rig({"cpu", "sim:0"});
        FactorProblem problem(Factorization::lu, plan_of(Factorization::lu), {128}, *rig.machine);
        const ops::Execution execution = problem.trial_for(split({0.25, 0.75}, 16))->execute(Purpose::trace);
        std::map<Activity, double> amounts;
        for (const Span& span : execution.timeline.spans) {
            amounts[span.activity] += span.amount;
        }
        QCOMPARE(amounts.size(), 4);
        QCOMPARE(amounts[Activity::cpu] + amounts[Activity::compute], problem.flops());
        QVERIFY(std::abs(execution.work[1].share - 0.75) < 0.05);
    }

    void one_wrong_element_or_pivot_is_caught() {
        for (const Factorization factorization : factorizations) {
            Rig rig({"cpu"});
            FactorProblem problem(factorization, plan_of(factorization), {100}, *rig.machine);
            for (const int element : {0, 99, 4070, 9999}) {
                QCOMPARE(outcome_of(problem, split({1}, 16)), "");
                problem.matrix().result().as<double>()[element] += 1e-8;
                QVERIFY(problem.verify().fault);
            }
            QCOMPARE(outcome_of(problem, split({1}, 16)), "");
            problem.records()[factorization == Factorization::lu ? 3 : 16] ^= 32;
            QVERIFY(problem.verify().fault);

            Plan plan = plan_of(factorization);
            plan.precision = Precision::f32;
            FactorProblem single(factorization, plan, {100}, *rig.machine);
            QCOMPARE(outcome_of(single, split({1}, 16)), "");
            single.matrix().result().as<float>()[4070] += 0.01F;
            QVERIFY(single.verify().fault);
        }
    }

    void a_breakdown_is_reported_with_its_index_data() {
        add_accelerator_rows();
        QTest::newRow("simulated") << QString();
    }

    void a_breakdown_is_reported_with_its_index() {
        QFETCH(QString, id);
        if (const QString absence = id.isEmpty() ? "" : absence_of(id); !absence.isEmpty()) {
            QSKIP(qPrintable(absence));
        }
        constexpr std::int64_t order = 90;
        std::vector<double> values(order * order, 0.01);
        for (std::int64_t index = 0; index < order; ++index) {
            values[index * (order + 1)] = 2;
            values[index * order + 56] = values[56 * order + index] = 0;
        }
        for (const Factorization factorization : factorizations) {
            Rig rig({"cpu", id.isEmpty() ? "sim:0" : id.toStdString()});
            FactorProblem problem(factorization, UsersMatrix(factorization, values, order).plan, {order},
                                  *rig.machine);
            for (const Configuration& configuration :
                 {split({0, 1}, 20), split({0.5, 0.5}, 8, methods[1]), split({1, 0}, 20),
                  baseline(Strategy::lapack, {1, 0}), baseline(Strategy::cusolver, {0, 1})}) {
                QCOMPARE(
                    outcome_of(problem, configuration),
                    factorization == Factorization::lu
                        ? "failed: the matrix is singular: pivot 57, counting from 1, is zero"
                        : "failed: the matrix is not positive definite: its leading minor of order 57 is not "
                          "positive");
            }
        }
    }

    void a_users_matrix_is_read_by_rows_and_checked() {
        Rig rig({"cpu"});
        const auto problem_of = [&](Factorization factorization, const std::vector<double>& values,
                                    int rows) {
            UsersMatrix file(factorization, values, rows);
            ops::factor::resolve(file.plan);
            return std::make_unique<FactorProblem>(factorization, file.plan, file.plan.sizes.at(0),
                                                   *rig.machine);
        };
        const auto lu = problem_of(Factorization::lu, {1, 3, 4, 2}, 2);
        QCOMPARE(outcome_of(*lu, split({1}, 1)), "");
        QCOMPARE(factors_of(*lu, Factorization::lu), (std::vector<double>{4, 0.25, 2, 2.5}));
        const auto cholesky = problem_of(Factorization::cholesky, {4e300, 2e300, 2e300, 10e300}, 2);
        QCOMPARE(outcome_of(*cholesky, split({1}, 1)), "");
        QCOMPARE(factors_of(*cholesky, Factorization::cholesky)[2], 3e150);
        const auto rounded = problem_of(Factorization::lu, {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}, 3);
        QVERIFY(outcome_of(*rounded, split({1}, 2)).contains("pivot 3"));
        // Wilkinson's matrix, whose last column doubles at every step.
        std::vector<double> growing;
        for (int row = 0; row < 80; ++row) {
            for (int column = 0; column < 80; ++column) {
                growing.push_back(column == row || column == 79 ? 1 : column < row ? -1 : 0);
            }
        }
        QVERIFY(outcome_of(*problem_of(Factorization::lu, growing, 80), split({1}, 16))
                    .contains("grow too large"));
        VERIFY_REFUSED(problem_of(Factorization::lu, {1, 2, 3, 4, 5, 6}, 2), "is 2 x 3");
        VERIFY_REFUSED(problem_of(Factorization::cholesky, {4, 0, 2, 10}, 2),
                       "2 in row 2, column 1 and 0 in row 1");
    }

    void what_cannot_run_is_skipped_with_the_reason() {
        Rig rig({"sim:0", "sim:1"}, 100'000);
        rig.gpus[1].can_factor = false;
        FactorProblem problem(Factorization::lu, plan_of(Factorization::lu), {300}, *rig.machine);
        const auto skips = [&](const Configuration& configuration, const char* reason) {
            const QString outcome = outcome_of(problem, configuration);
            return outcome.startsWith("skipped") && outcome.contains(reason);
        };
        QVERIFY(skips(split({1, 0}, 8, methods[1]), "needs the CPU"));
        QVERIFY(skips(split({1, 0}, 1), "blocks of 2 or more"));
        QVERIFY(skips(split({1, 0}, 64), "blocks of this size need"));
        QVERIFY(skips(split({0.5, 0.5}, 150), "smaller blocks"));
        QVERIFY(skips(split({0, 1}, 8), "the solver is not installed"));
        QVERIFY(skips(baseline(Strategy::cusolver, {1, 0}), "the whole matrix needs"));
    }

    void a_failing_device_ends_the_execution_with_its_cause() {
        for (const std::int64_t commands : {0, 7, 60, 200}) {
            Rig rig({"cpu", "sim:0", "sim:1"});
            FactorProblem problem(Factorization::lu, plan_of(Factorization::lu), {96}, *rig.machine);
            const Configuration configuration = split({0.3, 0.4, 0.3}, 6, methods[1]);
            rig.gpus[1].commands_until_failure = commands;
            QCOMPARE(outcome_of(problem, configuration), "failed: sim:1: the GPU has fallen off the bus");
            QCOMPARE(outcome_of(problem, configuration), "");
        }
    }

    void the_model_spans_all_shares() {
        Rig rig({"cpu", "sim:0"});
        Plan plan = plan_of(Factorization::cholesky);
        plan.blocks = {16};
        FactorProblem problem(Factorization::cholesky, plan, {200}, *rig.machine);
        const Model model = problem.model();
        QVERIFY(model.curve.size() > 25 && model.curve.front().share == 0 && model.curve.back().share == 1);
        QVERIFY(std::ranges::all_of(model.curve, [](const Prediction& each) { return each.seconds > 0; }));
        QVERIFY(model.devices[1].gflops > 0 && model.devices[1].download_bytes_per_s > 0);
    }
};

SPLITPOINT_SUITE(FactorTest)

} // namespace splitpoint::testing

#include "factor_test.moc"
