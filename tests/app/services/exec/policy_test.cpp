#include "app/services/exec/derive.hpp"
#include "app/services/exec/shared_board.hpp"
#include "db/store.hpp"
#include "engine/core/plan/workloads/dense.hpp"
#include "engine/core/protocol/routines.hpp"
#include "tests/app/services/exec/made_programs.hpp"
#include "tests/engine/results/analysis/made_emulation.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

using namespace splitpoint;
using namespace splitpoint::testing;

class PolicyTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    db::Store fresh_store() {
        return db::Store(folder_.filePath(QTest::currentTestFunction()).toStdString());
    }

    static Run measured(std::int64_t side, const std::vector<double>& times_s) {
        Run run{.status = RunStatus::done,
                .plan = {.devices = {"cpu", "cuda:0"}, .memory = MemoryMode::pageable},
                .hardware = some_hardware()};
        add_sweep(run, side, times_s);
        return run;
    }

    static QString divisions(const db::Store& store, const Hardware& hardware = some_hardware(),
                             std::optional<double> emulation = {}) {
        try {
            const exec::Policy policy = exec::derive_policy(store, hardware, {}, emulation);
            QStringList rules;
            for (const exec::Rule& rule : policy.rules) {
                rules << QString("%1 %2").arg(rule.size.m).arg(text_of(exec::division_text(policy, rule)));
            }
            return rules.join("; ");
        } catch (const exec::NoPolicy& lack) {
            return lack.what();
        }
    }

private slots:
    void only_clear_gains_become_rules() {
        db::Store store = fresh_store();
        store.insert(measured(4096, {2.0, 1.0, 0.1}));
        store.insert(measured(128, {1e-4, 2e-4, 5e-5})); // Less than it takes to hand over.
        store.insert(measured(512, {0.010, 0.02, 0.0095}));
        store.insert(measured(1024, {0.1, 0.05, 0.1}));
        store.insert(measured(2048, {0.5, 0.095, 0.1}));
        QCOMPARE(divisions(store),
                 "128 the program's BLAS; 512 the program's BLAS; 1024 cpu 50%, cuda:0 50%; "
                 "2048 cuda:0; 4096 cuda:0");
    }

    void each_workload_gives_the_rules_of_its_basis() {
        db::Store store = fresh_store();
        const auto add = [&](const char* workload, Shape size, double accelerator_s,
                             decltype(Plan::options) options = {}) {
            Run run = made_ends(some_hardware(), workload, size, 1, accelerator_s);
            run.plan.options = std::move(options);
            store.insert(run);
        };
        add("eigh", {512}, 0.1);
        add("eigh", {512}, 2, {kinds::values_only.is(true)});
        add("trsm", {100, 900}, 0.1, {kinds::on_right.is(true)});
        add("lu", {700}, 2);
        add("solve", {700}, 0.1);
        add("solve", {700}, 0.1, {kinds::positive_definite.is(true)});
        add("solve", {700}, 0.1, {kinds::rhs.is(5000)});
        add("qr", {100, 900}, 0.1);
        add("syrk", {20'000, 100}, 0.85); // Copying its result takes the gain away.
        QStringList rules;
        for (const tables::Row& row : exec::rules_table(exec::derive_policy(store, some_hardware())).rows) {
            rules << text_of(row.cells[0].text + " " + row.cells[2].text + " " + row.cells[3].text);
        }
        QCOMPARE(rules,
                 QStringList({"syrk 20000x100 the program's BLAS", "trsm 900x100 cuda:0",
                              "trsm 700x5000 cuda:0", "lu 700 the program's LAPACK", "cholesky 700 cuda:0",
                              "eigh 512 cuda:0", "eigh without vectors 512 the program's LAPACK"}));
    }

    void a_factorization_is_never_split_and_has_to_beat_lapack() {
        db::Store store = fresh_store();
        for (const auto& [order, lapack_s] : {std::pair{1024, 0.5}, {2048, 2.0}}) {
            Run run = made_ends(some_hardware(), "lu", {order}, 3, 1);
            add_point(run, {.shape = {order}, .shares = {0.5, 0.5}}, samples_around(0.1));
            add_point(run, {{order}, Strategy::lapack, {1, 0}}, samples_around(lapack_s));
            store.insert(run);
        }
        QCOMPARE(divisions(store), "1024 the program's LAPACK; 2048 cuda:0");
    }

    void other_rules_follow_the_devices_of_the_products() {
        db::Store store = fresh_store();
        Run products = measured(4096, {1.0, 0.6, 0.01});
        products.plan.devices = {"cuda:0", "cpu"};
        store.insert(products);
        store.insert(made_ends(some_hardware(), "lu", {2048}, 1, 0.5));
        QCOMPARE(divisions(store), "4096 the program's BLAS; 2048 cuda:0");
    }

    void a_routine_that_wastes_work_needs_a_larger_gain_of_the_accelerator_alone() {
        using offload::Operation;
        const auto takes = [](Shares shares, std::optional<double> gain, Operation operation) {
            const auto orders = std::make_unique<offload::Orders>();
            const exec::Rule rule{.size = cube_of(512), .shares = std::move(shares), .gain = gain};
            exec::post_policy({.devices = {"cpu", "cuda:0"}, .rules = {rule}}, *orders);
            return orders->rule_for(Precision::f64, likeness_of(operation, cube_of(512))) != nullptr;
        };
        QVERIFY(takes({0, 1}, 2.3, Operation::trmm) && takes({0, 1}, {}, Operation::trmm));
        QVERIFY(!takes({0, 1}, 2.1, Operation::trmm) && takes({0, 1}, 2.1, Operation::symm));
        QVERIFY(!takes({0.6, 0.4}, 1.6, Operation::symm) && takes({0.6, 0.4}, 1.6, Operation::gemm));
    }

    void only_a_policy_that_is_asked_to_emulates() {
        db::Store store = fresh_store();
        Run run = run_with_both_methods(1e-8);
        run.plan.memory = MemoryMode::pageable;
        for (const auto& [side, emulated_s] : {std::pair{1024, 2.0}, {4096, 0.1}}) {
            add_method(run, side, Method::native, {1.0, 0.5, 1.0});
            add_method(run, side, Method::emulated, {9.0, 2.0, emulated_s});
        }
        store.insert(run);
        const QString native = "1024 cpu 50%, cuda:0 50%; 4096 cpu 50%, cuda:0 50%";
        QCOMPARE(divisions(store), native);
        QCOMPARE(divisions(store, some_hardware(), 0.0), native);
        store.insert(measured(4096, {1.0, 0.5, 1.0})); // Later, but it says nothing of emulation.
        QCOMPARE(divisions(store, some_hardware(), 1e-8),
                 "1024 cpu 50%, cuda:0 50%; 4096 cuda:0, emulated at accuracy 1e-08");

        const exec::Policy policy = exec::derive_policy(store, some_hardware(), {}, 1e-8);
        const QString text = text_of(exec::policy_text(policy));
        QVERIFY(exec::parse_policy(text.toStdString()) == policy);
        QCOMPARE(text.count("\"method\""), 1);
        const auto changed = [&](const char* from, const char* to) {
            return exec::parse_policy(QString(text).replace(from, to).toStdString());
        };
        VERIFY_REFUSED(changed("1e-08", "0.5"), "from 1e-15 to 0.01");
        VERIFY_REFUSED(changed("\"emulated\"", "\"native\""), "an accuracy needs");
        VERIFY_REFUSED(changed("\"precision\": \"f64\"", "\"precision\": \"f32\""), "f64 or c128");
    }

    void a_run_of_emulation_alone_gives_no_policy() {
        db::Store store = fresh_store();
        Run run = run_with_both_methods();
        run.plan.methods = {Method::emulated};
        add_method(run, 1024, Method::emulated, {9.0, 2.0, 0.1});
        store.insert(run);
        QVERIFY(divisions(store).startsWith("no trusted run"));
        QVERIFY(divisions(store, some_hardware(), 0.0).startsWith("no trusted run"));
    }

    void a_share_too_small_to_explain_its_gain_is_not_taken() {
        db::Store store = fresh_store();
        Run run = measured(4096, {0.3, 0.0118, 0.0144});
        run.points[1].setting.shares = {0.006, 0.994};
        store.insert(run);
        QCOMPARE(divisions(store), "4096 cuda:0");
    }

    void doubtful_runs_give_no_policy() {
        db::Store store = fresh_store();
        const std::vector<std::function<void(Run&)>> flaws{
            [](Run& run) { run.annotation.untrusted = "overclocked"; },
            [](Run& run) { run.hardware->host = "elsewhere", run.hardware->cpu.usable_cores = 8; },
            [](Run& run) { run.hardware->devices[1].name = "T4"; },
            [](Run& run) { run.plan.memory = MemoryMode::resident; },
            [](Run& run) { run.plan.precision = Precision::tf32; },
            [](Run& run) { run.plan.threads = 2; },
            [](Run& run) { run.plan.workload = "gemv"; },
            [](Run& run) { run.plan.devices[1] = "opencl:0"; },
            [](Run& run) { run.points[1].status = PointStatus::wrong, run.points[1].timing.reset(); },
            [](Run& run) { run.points.erase(run.points.begin()); },
            [](Run& run) { run.points.resize(1); }};
        for (const auto& flaw : flaws) {
            Run run = measured(1024, {1.0, 0.6, 0.1});
            flaw(run);
            store.insert(run);
            QVERIFY2(divisions(store).startsWith("no trusted run"), qPrintable(divisions(store)));
        }
        Hardware without_gpu = some_hardware();
        without_gpu.devices.erase(without_gpu.devices.begin() + 1);
        QVERIFY(divisions(store, without_gpu).contains("no usable GPU"));
        QCOMPARE(exec::derive_policy(store, without_gpu, {"cpu", "opencl:0"}).rules.size(), 1U);
    }

    void a_run_that_is_left_out_is_named_with_the_cause() {
        db::Store store = fresh_store();
        store.insert(measured(1024, {1.0, 0.6, 0.1}));
        Hardware updated = some_hardware();
        updated.devices[1].driver = "580";
        const QString answer = divisions(store, updated);
        QVERIFY2(
            answer.contains("run 1 is left out, as the hardware differs (cuda:0 driver: 550 then, 580 now)"),
            qPrintable(answer));
    }

    void another_node_of_the_same_kind_fills_the_gaps() {
        db::Store store = fresh_store();
        store.insert(measured(1024, {1.0, 0.6, 0.1}));
        for (const std::int64_t side : {1024, 2048}) {
            Run run = measured(side, {1.0, 0.5, 1.0});
            run.hardware->host = "node17";
            store.insert(run);
        }
        QCOMPARE(divisions(store), "1024 cuda:0; 2048 cpu 50%, cuda:0 50%");
    }

    void a_stopped_or_capped_run_does_not_replace_a_whole_one() {
        db::Store store = fresh_store();
        store.insert(measured(1024, {1.0, 0.6, 0.1}));
        Run stopped = measured(1024, {1.0, 0.6, 0.1});
        stopped.status = RunStatus::stopped;
        stopped.plan.sizes = {cube_of(1024)};
        stopped.plan.steps = 2;
        stopped.points.pop_back();
        store.insert(stopped);
        Run capped = measured(1024, {1.0, 2.0, 3.0});
        add_sweep(capped, 2048, {8.0, 5.0, 4.0});
        capped.plan.device_memory_bytes = 1 << 20;
        store.insert(capped);
        QCOMPARE(divisions(store), "1024 cuda:0; 2048 cuda:0");
    }

    void a_disturbed_run_counts_only_where_there_is_no_other() {
        db::Store store = fresh_store();
        store.insert(measured(1024, {1.0, 2.0, 3.0}));
        Run disturbed = measured(1024, {4.0, 3.5, 3.0});
        add_sweep(disturbed, 2048, {8.0, 5.0, 4.0});
        for (Point& point : disturbed.points) {
            point.conditions = Conditions{.delay = 0.75};
        }
        store.insert(disturbed);
        QCOMPARE(divisions(store), "1024 the program's BLAS; 2048 cuda:0");
    }

    void the_model_stands_in_for_a_cpu_that_a_search_ruled_out() {
        db::Store store = fresh_store();
        Run run = measured(8192, {1.0, 0.6, 0.1});
        run.points.erase(run.points.begin());
        run.studies = {{.shape = cube_of(8192), .model = Model{{{}, {}}, {{0, 1.2}, {1, 0.1}}}}};
        store.insert(run);
        QCOMPARE(divisions(store), "8192 cuda:0");
    }

    void pinned_runs_pay_for_staging_and_yield_to_pageable_ones() {
        db::Store store = fresh_store();
        store.insert(measured(2048, {0.1, 0.05, 0.1}));
        for (const std::int64_t side : {1024, 2048, 4096}) {
            Run run = measured(side, {0.1, 0.06, 0.01});
            run.plan.memory = MemoryMode::pinned;
            run.points[2].work = {{}, {.share = 1, .uploaded_bytes = side == 1024 ? 1 << 30 : 1 << 20}};
            store.insert(run);
        }
        QCOMPARE(divisions(store), "1024 the program's BLAS; 2048 cpu 50%, cuda:0 50%; 4096 cuda:0");
    }

    void the_nearest_rule_that_a_product_reaches_applies() {
        const exec::Policy policy{.devices = {"cpu", "cuda:0"},
                                  .rules = {{Precision::f64, cube_of(256), {1, 0}},
                                            {Precision::f64, cube_of(1000), {0.25, 0.75}},
                                            {Precision::f64, cube_of(2048), {0, 1}},
                                            {Precision::f64, {100'000, 100'000, 1}, {1, 0}},
                                            {Precision::f64, {8191, 9001, 63}, {0.5, 0.5}}}};
        const auto board = std::make_unique<offload::Board>();
        exec::post_policy(policy, board->orders);
        const auto share = [&](const Shape& shape, Precision precision = Precision::f64) {
            const offload::BoardRule* rule = board->orders.rule_for(precision, {.size = shape});
            return rule == nullptr ? 0 : rule->shares[1];
        };
        QCOMPARE(share(cube_of(999)), 0);
        QCOMPARE(share(cube_of(1000)), 0.75);
        QCOMPARE(share(cube_of(2047)), 0.75);
        QCOMPARE(share(cube_of(50'000)), 1);
        QCOMPARE(share({9001, 8191, 63}), 0.5);
        QCOMPARE(share({200'000, 200'000, 8}), 0); // Much work, but little for each element that must move.
        QCOMPARE(share(cube_of(4096), Precision::f32), 0);
    }
};

SPLITPOINT_SUITE(PolicyTest)
#include "policy_test.moc"
