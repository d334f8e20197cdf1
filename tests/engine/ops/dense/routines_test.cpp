#include "engine/core/matrices/matrix_file.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/dense.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/text/names.hpp"
#include "engine/ops/factor/matrix.hpp"
#include "engine/ops/spectrum/problem.hpp"
#include "engine/ops/syrk/problem.hpp"
#include "engine/ops/trsm/problem.hpp"
#include "tests/engine/ops/dense/outcome.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

namespace splitpoint::testing {
namespace {

/// Every workload that is a routine of BLAS or LAPACK, with each of its options, near this size.
std::vector<Plan> routine_plans(std::int64_t size) {
    const Shape square{size};
    const Shape tall{size, size * 3 / 4};
    const Shape wide{size * 3 / 4, size};
    return {{.workload = "cholesky", .sizes = {square}},
            {.workload = "lu", .sizes = {square}},
            {.workload = "qr", .sizes = {tall}},
            {.workload = "qr", .sizes = {wide}},
            {.workload = "solve", .sizes = {square}, .options = {kinds::rhs.is(3)}},
            {.workload = "solve",
             .sizes = {square},
             .options = {kinds::rhs.is(size), kinds::positive_definite.is(true)}},
            {.workload = "syrk", .sizes = {tall}},
            {.workload = "syrk", .sizes = {wide}, .options = {kinds::transpose_a.is(true)}},
            {.workload = "trsm", .sizes = {tall}},
            {.workload = "trsm", .sizes = {tall}, .options = {kinds::on_right.is(true)}},
            {.workload = "eigh", .sizes = {square}},
            {.workload = "eigh", .sizes = {square}, .options = {kinds::values_only.is(true)}},
            {.workload = "svd", .sizes = {tall}},
            {.workload = "svd", .sizes = {tall}, .options = {kinds::values_only.is(true)}}};
}

std::unique_ptr<ops::Problem> open_routine(const Plan& plan, Rig& rig) {
    return ops::workload_named(plan.workload).make_problem(plan, plan.sizes.at(0), *rig.machine);
}

Setting at_share(double share, int block) {
    return {.shares = {1 - share, share}, .block = block};
}

/// On the CPU and a second device: the baselines, each device alone and, where that can be, a split. Gives
/// what went wrong, other than that the device lacks the routine.
QString faults_of_routine(const Plan& plan, Rig& rig, int block, bool with_baselines = true) {
    const WorkloadKind& kind = kind_of(plan);
    std::vector<Setting> settings{at_share(1, kind.indivisible ? 0 : block)};
    if (!kind.indivisible) {
        settings.push_back(at_share(0.5, block));
    }
    if (with_baselines) {
        settings.push_back({.strategy = kind.strategies[1], .shares = {0, 1}});
        settings.push_back({.strategy = kind.strategies[2], .shares = {1, 0}});
    }
    const auto problem = open_routine(plan, rig);
    QString faults;
    for (const Setting& setting : settings) {
        // Without the race of variants, which would take many executions.
        const QString outcome = outcome_of(static_cast<ops::factor::BlockedProblem&>(*problem),
                                           ops::factor::Configuration{setting});
        if (!outcome.isEmpty() && !outcome.startsWith("skipped: OpenCL devices have no eigh or svd")) {
            faults += QString("%1 in %2, %3 at %4: %5; ")
                          .arg(plan.workload.c_str(), name_of(plan.precision).data(),
                               name_of(setting.strategy).data())
                          .arg(setting.shares[1])
                          .arg(outcome);
        }
    }
    return faults;
}

} // namespace

class RoutinesTest : public QObject {
    Q_OBJECT

private slots:
    void each_is_right_in_every_type_and_memory() {
        int turn = 0;
        for (Plan plan : routine_plans(48)) {
            for (const Precision precision : kinds::blas_precisions()) {
                plan.precision = precision;
                plan.memory = static_cast<MemoryMode>(turn++ % 3);
                Rig rig({"cpu", "sim:0"}, 0, turn);
                QCOMPARE(faults_of_routine(plan, rig, 3), "");
            }
        }
    }

    void a_matrix_has_the_spare_column_that_openblas_reads() {
        const Rig rig({"cpu"});
        const ops::factor::Matrix matrix({20, 15}, {.precision = Precision::c128}, *rig.machine);
        QCOMPARE(matrix.store().bytes(), element_bytes(Precision::c128) * 20 * 16);
    }

    void real_devices_are_right_in_every_type_data() { add_accelerator_rows(); }

    void real_devices_are_right_in_every_type() {
        FETCH_ACCELERATOR();
        Rig rig({"cpu", id.toStdString()});
        const bool is_cuda = id.startsWith("cuda");
        QString faults;
        int turn = 0;
        for (Plan plan : routine_plans(is_cuda ? 600 : 100)) {
            for (const Precision precision : kinds::blas_precisions()) {
                plan.precision = precision;
                plan.memory = static_cast<MemoryMode>(turn++ % 3);
                faults += faults_of_routine(plan, rig, is_cuda ? 40 : 7);
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults));
    }

    void the_split_ones_stay_within_a_small_memory() {
        for (const Plan& plan : routine_plans(128)) {
            Rig rig({"cpu", "sim:0"}, 50'000);
            if (kind_of(plan).indivisible) {
                QVERIFY(outcome_of(*open_routine(plan, rig), at_share(1, 0))
                            .contains("cannot go through a device in pieces"));
                continue;
            }
            QCOMPARE(faults_of_routine(plan, rig, 6, false), "");
            QVERIFY(open_routine(plan, rig)
                        ->prepare(at_share(1, 6))
                        ->execute(ops::Purpose::sample)
                        .work[1]
                        .out_of_core);
            QVERIFY(rig.gpus[0].peak_bytes <= 50'000);
        }
    }

    void a_gpu_alone_moves_little_more_than_it_must_and_the_cpu_does_all_the_work() {
        for (const Plan& plan : routine_plans(96)) {
            Rig rig({"cpu", "sim:0"});
            const auto problem = open_routine(plan, rig);
            const DeviceWork work = problem->prepare(at_share(1, 4))->execute(ops::Purpose::sample).work[1];
            const double moved = 1.0 * (work.uploaded_bytes + work.downloaded_bytes) / work.minimum_bytes;
            QVERIFY2(moved >= 1 && moved < 1.1, plan.workload.c_str());
            double flops = 0;
            const Setting baseline{.strategy = kind_of(plan).strategies[2], .shares = {1, 0}};
            for (const Span& span : problem->prepare(baseline)->execute(ops::Purpose::trace).timeline.spans) {
                flops += span.amount;
            }
            QCOMPARE(flops, problem->flops());
        }
    }

    void one_wrong_element_is_caught() {
        Rig rig({"cpu", "sim:0"});
        for (Plan plan : routine_plans(40)) {
            plan.precision = Precision::c128;
            const auto problem = open_routine(plan, rig);
            std::vector<double*> results;
            if (const auto* factors = dynamic_cast<ops::factor::FactorProblem*>(problem.get())) {
                const auto& sides = factors->right_sides();
                results = {(sides ? *sides : factors->matrix()).result().as<double>()};
                if (plan.workload == "qr") {
                    results.push_back(reinterpret_cast<double*>(factors->records()));
                }
            } else if (const auto* product = dynamic_cast<ops::syrk::SyrkProblem*>(problem.get())) {
                results = {product->result().as<double>()};
            } else if (const auto* solution = dynamic_cast<ops::trsm::TrsmProblem*>(problem.get())) {
                results = {solution->result().as<double>()};
            } else if (const auto* spectrum = dynamic_cast<ops::spectrum::SpectrumProblem*>(problem.get())) {
                results = {spectrum->record().as<double>()};
                if (!kinds::values_only.of(plan)) {
                    results.push_back(spectrum->vectors().as<double>());
                }
            }
            for (double* const result : results) {
                for (const int part : {2, 27}) {
                    QCOMPARE(outcome_of(*problem, at_share(0, 8)), "");
                    result[part] += 1e-7;
                    QVERIFY2(problem->verify().fault, plan.workload.c_str());
                }
            }
        }
    }

    void a_dropped_kernel_is_caught() {
        for (const Plan& plan : routine_plans(32)) {
            Rig rig({"cpu", "sim:0"});
            const auto problem = open_routine(plan, rig);
            const auto trial = problem->prepare(at_share(1, 8));
            trial->execute(ops::Purpose::check);
            rig.gpus[0].kernels_until_dropped = 0;
            trial->execute(ops::Purpose::check);
            QVERIFY2(problem->verify().fault, plan.workload.c_str());
        }
    }

    void the_split_ones_have_a_model() {
        for (Plan plan : routine_plans(96)) {
            if (kind_of(plan).indivisible || !plan.options.empty()) {
                continue;
            }
            Rig rig({"cpu", "sim:0"});
            plan.blocks = {6};
            const Model model = open_routine(plan, rig)->model();
            QVERIFY(model.curve.size() > 20 && model.curve.front().share == 0 &&
                    model.curve.back().share == 1);
            QVERIFY(model.devices[0].gflops > 0 && model.devices[1].gflops > 0);
        }
    }

    void eigh_and_svd_run_on_one_device_or_the_other() {
        Plan plan{.workload = "svd", .sizes = {{9, 4}}, .devices = {"cpu", "cuda:0", "cuda:1"}};
        const std::vector<Setting> settings = settings_for(plan, {9, 4});
        QCOMPARE(settings.size(), 3);
        QCOMPARE(settings[2].shares, (Shares{0, 0, 1}));
        plan.shares = {{0.5}};
        VERIFY_REFUSED(validate(plan), "svd runs whole on one device, so a share is 0 or 1, not 0.5");
        plan.shares = {};
        plan.sizes = {{4, 9}};
        VERIFY_REFUSED(validate(plan), "measure its transpose, 9x4");
    }

    void a_users_matrix_may_be_rectangular_or_deficient_and_must_be_hermitian() {
        const QTemporaryDir folder;
        Rig rig({"cpu", "sim:0"});
        const auto open = [&](const char* workload, Precision precision, std::vector<double> by_rows,
                              int rows) {
            Plan plan{.workload = workload,
                      .precision = precision,
                      .a_file = folder.filePath("a.npy").toStdString()};
            const std::int64_t columns = std::ssize(by_rows) / rows / element_parts(precision);
            write_matrix(plan.a_file, precision, {reinterpret_cast<std::byte*>(by_rows.data()), columns},
                         rows, columns);
            ops::workload_named(workload).resolve(plan);
            return open_routine(plan, rig);
        };
        // A column of zeros has a reflector that does nothing.
        const std::vector<double> deficient{0, 3, 0, 0, 0, 0, 0, 4, 0, 0, 0, 2};
        for (const double share : {0, 1}) {
            QCOMPARE(outcome_of(*open("qr", Precision::f64, deficient, 4), at_share(share, 1)), "");
            const auto svd = open("svd", Precision::f64, deficient, 4);
            QCOMPARE(outcome_of(*svd, at_share(share, 0)), "");
            QCOMPARE(static_cast<ops::spectrum::SpectrumProblem&>(*svd).record().as<double>()[0], 5.0);
            const auto eigh = open("eigh", Precision::c128, {2, 0, 0, 1, 0, -1, 2, 0}, 2);
            QCOMPARE(outcome_of(*eigh, at_share(share, 0)), "");
            QCOMPARE(static_cast<ops::spectrum::SpectrumProblem&>(*eigh).record().as<double>()[1], 3.0);
            QVERIFY(outcome_of(*open("solve", Precision::f64, {1, 2, 2, 4}, 2), at_share(share, 1))
                        .contains("singular"));
        }
        VERIFY_REFUSED(open("eigh", Precision::c128, {2, 0, 0, 1, 0, 1, 2, 0}, 2),
                       "needs a Hermitian matrix");
    }
};

SPLITPOINT_SUITE(RoutinesTest)

} // namespace splitpoint::testing

#include "routines_test.moc"
