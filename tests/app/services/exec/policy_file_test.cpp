#include "app/services/exec/policy.hpp"
#include "engine/core/protocol/board.hpp"
#include "tests/app/services/exec/made_programs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::testing;

class PolicyFileTest : public QObject {
    Q_OBJECT

private slots:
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
};

SPLITPOINT_SUITE(PolicyFileTest)
#include "policy_file_test.moc"
