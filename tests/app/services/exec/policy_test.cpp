#include "app/services/exec/derive.hpp"
#include "app/services/exec/shared_board.hpp"
#include "app/services/exec/summary.hpp"
#include "db/store.hpp"
#include "engine/core/plan/workloads/dense.hpp"
#include "engine/core/protocol/routines.hpp"
#include "tests/app/services/exec/made_programs.hpp"
#include "tests/engine/results/analysis/made_emulation.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

#include <thread>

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

    void a_policy_file_comes_back_whole_and_knows_its_hardware() {
        const exec::Policy policy{
            some_hardware(),
            {"cpu", "cuda:0"},
            {{Precision::f32, {300, 200, 100}, {0.1, 0.9}, 7},
             {.size = {300, 200}, .shares = {0, 1}, .basis = exec::Basis::svd_values, .gain = 2.5}}};
        QVERIFY(exec::parse_policy(exec::policy_text(policy)) == policy);
        Hardware here = some_hardware();
        here.host = "another node";
        QVERIFY(!exec::misfit_of(policy, here));
        here.devices[1].name = "T4";
        QCOMPARE(text_of(exec::misfit_of(policy, here).value_or("")),
                 "the policy is for other hardware (cuda:0: H100 there, T4 here)");
    }

    /// Its gain may be 1.1x, and the engine does a trmm as a whole product.
    void a_rule_of_the_first_release_takes_no_routine_that_wastes_work() {
        const auto orders = std::make_unique<offload::Orders>();
        post_policy(exec::parse_policy(R"({"format": "splitpoint-policy", "format_version": 1,
"devices": ["cpu", "cuda:0"], "rules": [{"precision": "f64", "size": "64", "shares": [0.0, 1.0], "run": 1}]})"),
                    *orders);
        const auto takes = [&](offload::Operation operation) {
            return orders->rule_for(Precision::f64, likeness_of(operation, cube_of(512))) != nullptr;
        };
        QVERIFY(takes(offload::Operation::gemm));
        QVERIFY(!takes(offload::Operation::trmm));
    }

    void a_policy_of_the_first_release_opens_whole() {
        const exec::Policy policy = exec::parse_policy(R"json(
{"format": "splitpoint-policy", "format_version": 1, "devices": ["cpu", "opencl:0"],
"rules": [{"precision": "f64", "size": "64", "shares": [1.0, 0.0], "run": 1}, {"precision": "f64",
"size": "128", "shares": [1.0, 0.0], "run": 1}], "hardware": {"host": "vm",
"system": "Debian GNU/Linux 12 (bookworm), Linux 7.3.0-fc-v793 x86_64", "cpu": {"model": "AMD EPYC",
"physical_cores": 2, "logical_cores": 2, "usable_cores": 2, "numa_nodes": 1,
"caches": [{"name": "L1d", "bytes": 32768, "count": 2}, {"name": "L2", "bytes": 524288,
"count": 2}, {"name": "L3", "bytes": 33554432, "count": 1}], "instruction_sets": ["SSE4.2", "AVX",
"FMA", "AVX2"], "memory_bytes": 25273536512}, "devices": [{"id": "cpu", "name": "AMD EPYC",
"memory_bytes": 25273536512, "driver": "", "library": "OpenBLAS 0.3.21", "kernel": "Zen",
"link": "", "pci_address": "", "compute_units": 2, "clock_mhz": 0, "shares_cpu_cores": false,
"unsupported": {}, "peak_gflops": {"f64": 208.0, "f32": 416.0, "tf32": 416.0, "f16": 416.0,
"bf16": 416.0}}, {"id": "opencl:0", "name": "PoCL (pthread-haswell-AMD EPYC)",
"memory_bytes": 23126052864, "driver": "PoCL 3.1+debian", "library": "CLBlast 1.5.3", "kernel": "",
"link": "", "pci_address": "", "compute_units": 2, "clock_mhz": 2445, "shares_cpu_cores": true,
"unsupported": {"tf32": "OpenCL has no TF32 arithmetic",
"f16": "CLBlast sums f16 products in f16, where every other device sums them in f32",
"bf16": "CLBlast has no bf16 GEMM"}, "peak_gflops": {}}], "unavailable": [{"name": "cuda",
"reason": "no NVIDIA driver is installed"}], "default_devices": ["cpu", "opencl:0"],
"warnings": []}})json");
        const std::vector<exec::Rule> rules{{Precision::f64, cube_of(64), {1, 0}, 1},
                                            {Precision::f64, cube_of(128), {1, 0}, 1}};
        QVERIFY(policy.rules == rules);
        QCOMPARE(policy.devices, std::vector<std::string>({"cpu", "opencl:0"}));
        QCOMPARE(policy.hardware.value_or(Hardware()).devices.at(1).library, "CLBlast 1.5.3");
    }

    void a_forced_policy_covers_every_call() {
        const exec::Policy policy = exec::forced_policy({"cpu", "cuda:0"}, {1});
        QVERIFY(exec::parse_policy(exec::policy_text(policy)) == policy);
        // The first release reads "rules", and knows only real products.
        QCOMPARE(text_of(exec::policy_text(policy)).section("other_rules", 0, 0).count("precision"), 2);
        const auto orders = std::make_unique<offload::Orders>();
        exec::post_policy(policy, *orders);
        for (const offload::Routine& routine : offload::routines) {
            for (const bool vectors : {false, true}) {
                const auto like = offload::likeness_of(routine.operation, {1, 1, 1}, vectors);
                const offload::BoardRule* rule = orders->rule_for(Precision::c64, like);
                QVERIFY(rule != nullptr && rule->basis == like.basis);
            }
        }
    }

    void a_bad_policy_file_is_refused() {
        const auto with_rule = [](const std::string& rule) {
            return exec::parse_policy(
                R"({"format": "splitpoint-policy", "format_version": 1, "devices": ["cpu", "cuda:0"], "rules": [)" +
                rule + "]}");
        };
        QCOMPARE(with_rule(R"({"precision": "F64", "size": 512, "shares": "75%"})").rules[0].shares,
                 Shares({0.25, 0.75}));
        VERIFY_REFUSED(with_rule(R"({"precision": "f16", "size": 512, "shares": 1})"),
                       "rule 1: the precision");
        VERIFY_REFUSED(with_rule(R"({"precision": "f64", "size": 0, "shares": 1})"), "size");
        VERIFY_REFUSED(with_rule(R"({"precision": "f64", "size": "8x9", "shares": 1})"), "size");
        VERIFY_REFUSED(with_rule(R"({"precision": "f64", "size": 9, "shares": [0.5, 0.6]})"), "add up");
        VERIFY_REFUSED(with_rule(R"({"precision": "f64", "size": 9, "shares": [0, 0, 1]})"), "3 devices");
        VERIFY_REFUSED(with_rule("7"), "is missing");
        VERIFY_REFUSED(with_rule(R"({"workload": "lu", "precision": "f64", "size": 9, "shares": 1})"),
                       "other_rules");
        const auto with_other = [&](const std::string& members) {
            return with_rule(R"(], "other_rules": [{"precision": "f64", "shares": 1, )" + members + "}");
        };
        QCOMPARE(with_other(R"("workload": "LU", "size": 9)").rules.at(0).size, Shape{9});
        VERIFY_REFUSED(with_other(R"("workload": "gemv", "size": 9)"), "other rule 1: the workload");
        VERIFY_REFUSED(with_other(R"("workload": "lu", "size": "9x8")"), "not a size of lu");
        VERIFY_REFUSED(with_other(R"("workload": "lu", "size": 9, "values_only": true)"), "eigh and svd");
        VERIFY_REFUSED(with_other(R"("workload": "lu", "size": 9, "gain": 0)"), "above 0");
        VERIFY_REFUSED(exec::parse_policy(R"({"sizes": [1024]})"), "no policy");
        VERIFY_REFUSED(exec::parse_policy(R"({"format": "splitpoint-policy", "format_version": 2})"),
                       "version");
    }

    void calls_are_counted_exactly_on_any_number_of_threads() {
        const auto board = std::make_unique<offload::Board>();
        constexpr std::size_t lanes = offload::Tally::lanes;
        {
            std::vector<std::jthread> threads;
            for (const std::size_t number : {std::size_t{1}, lanes - 1, lanes, lanes + 1, 2 * lanes}) {
                threads.emplace_back([&, number] {
                    for (int call = 0; call < 100'000; ++call) {
                        board->tally.add_call({}, cube_of(2), 16, number);
                    }
                });
            }
        }
        const exec::Calls calls = exec::summary_of(*board, {}).calls.at(0);
        QCOMPARE(calls.count, 500'000);
        QCOMPARE(calls.flops, 8e6);
    }

    void many_small_shapes_do_not_crowd_out_a_large_one() {
        const auto board = std::make_unique<offload::Board>();
        for (std::int64_t m = 1; m <= 50'000; ++m) {
            board->tally.add_call({}, {m, 2, 2}, gemm_flops({m, 2, 2}), 1);
            QVERIFY(m != 4000 || exec::summary_of(*board, {}).has_all_shapes);
        }
        board->tally.add_call({}, cube_of(4096), gemm_flops(cube_of(4096)), 1);
        const exec::Summary summary = exec::summary_of(*board, {});
        QCOMPARE(summary.calls.at(0).count, 50'001);
        QVERIFY(summary.shapes.front() == cube_of(4096));
        QVERIFY(!summary.has_all_shapes);
    }
};

SPLITPOINT_SUITE(PolicyTest)
#include "policy_test.moc"
