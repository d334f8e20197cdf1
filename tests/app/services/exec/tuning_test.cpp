#include "app/services/exec/agenda.hpp"
#include "app/services/exec/derive.hpp"
#include "app/services/exec/forecast.hpp"
#include "app/services/exec/reasons.hpp"
#include "app/services/exec/tuning.hpp"
#include "db/store.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/dense.hpp"
#include "engine/core/text/format.hpp"
#include "tests/app/services/exec/made_programs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

#include <cmath>

using namespace splitpoint;
using namespace splitpoint::testing;

namespace {

/// A machine that runs plans on an imagined clock.
struct ImaginedHost {
    int cores = 16;
    double core_flops = 35e9;
    double f64_flops = 60e12;
    double f32_flops = 60e12;
    double link_bytes_per_s = 25e9;
    double worker_s = 2;
    double size_s = 1;

    [[nodiscard]] Hardware hardware() const {
        Hardware made = some_hardware();
        made.cpu.usable_cores = cores;
        made.devices[1].peak_gflops = {{Precision::f64, f64_flops / 1e9}, {Precision::f32, f32_flops / 1e9}};
        return made;
    }

    [[nodiscard]] double cpu_s(const Plan& plan, const Shape& size) const {
        const std::map<std::string, double> parts{
            {"lu", 0.5}, {"cholesky", 0.5}, {"qr", 0.14}, {"eigh", 0.1}, {"svd", 0.045}};
        const double part = parts.contains(plan.workload) ? parts.at(plan.workload) : 1;
        return flops_of(plan, size) /
               (part * cores * core_flops * (plan.precision == Precision::f32 ? 2 : 1));
    }

    [[nodiscard]] double gpu_s(const Plan& plan, const Shape& size) const {
        const WorkloadKind& kind = kind_of(plan);
        const Demand demand = kind.demand(plan, size);
        const double column_s = kind.indivisible ? 1.5e-5 : (kind.methods.size() > 2 ? 4e-6 : 0);
        return 5e-4 + column_s * static_cast<double>(size.m) +
               (demand.input_bytes + demand.output_bytes) / link_bytes_per_s +
               demand.flops / (0.6 * (plan.precision == Precision::f32 ? f32_flops : f64_flops));
    }

    /// Gives the run and its duration. A search ends with the two ends.
    [[nodiscard]] std::pair<Run, double> run(const Plan& plan, double patience_s) const {
        validate(plan);
        Run run{.status = RunStatus::done, .plan = plan, .hardware = hardware()};
        double took_s = worker_s;
        for (const Shape& size : plan.sizes) {
            const std::vector<Setting> settings =
                plan.goal == Goal::find ? std::vector<Setting>{{.shape = size, .shares = {1, 0}},
                                                               {.shape = size, .shares = {0, 1}}}
                                        : settings_for(plan, size);
            const auto seconds_of = [&](const Setting& each) {
                return each.shares[0] == 1 ? cpu_s(plan, size) : gpu_s(plan, size);
            };
            took_s += size_s + (plan.goal == Goal::find ? 45 / (1 / cpu_s(plan, size) + 1 / gpu_s(plan, size))
                                                        : 12 * gpu_s(plan, size));
            for (const Setting& setting : settings) {
                took_s += (plan.samples == 1 ? 4 : 7) * seconds_of(setting);
            }
            if (took_s > patience_s) {
                run.status = RunStatus::stopped;
                return {run, patience_s};
            }
            for (const Setting& setting : settings) {
                add_point(run, setting, samples_around(seconds_of(setting)));
            }
        }
        return {run, took_s};
    }
};

constexpr ImaginedHost imagined_laptop{8, 35e9, 0.2e12, 12e12, 8e9, 1, 0.6};

} // namespace

class TuningTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    std::optional<db::Store> store_;
    QStringList log_;

    static Run everyday_numpy(std::int64_t n) {
        const double cube = std::pow(static_cast<double>(n) / 4096, 3);
        return profiled(
            {calls_of("dsyevd", {n}, 1, 4.06 * cube), calls_of("dgesdd", {n / 2, n / 2}, 2, 4.9 * cube),
             calls_of("dgeqrf", {n, n}, 1, 1.2 * cube), calls_of("dorgqr", {n, n, n}, 1, 1.17 * cube),
             calls_of("zgemm", {n, n, n}, 2, 2.3 * cube), calls_of("dgesv", {n, n}, 2, 1.26 * cube),
             calls_of("dgemm", {n, n, n}, 2, 0.6 * cube), calls_of("dgesv", {n, 16}, 2, 0.32 * cube),
             calls_of("dsyrk", {n, n}, 2, 0.3 * cube), calls_of("dpotrf", {n}, 2, 0.22 * cube)},
            28 * cube);
    }

    exec::Agenda follow(const ImaginedHost& host, const std::vector<exec::Need>& needs, double left_s = 60) {
        const Hardware hardware = host.hardware();
        exec::Agenda agenda(needs, hardware, hardware.devices[1], {"cpu", "cuda:0"});
        while (const std::optional<exec::Agenda::Step> step = agenda.next(left_s)) {
            const auto [run, took_s] = host.run(step->plan, step->patience_s);
            store_->insert(run);
            agenda.learn(run, took_s);
            left_s -= took_s;
            log_ << QString("%1 at %2%3, %4 s left")
                        .arg(text_of(exec::subjects_text({step->subject})),
                             text_of(spell_sizes(run.plan.sizes)),
                             run.status == RunStatus::done ? "" : ", stopped")
                        .arg(left_s, 0, 'f', 1);
        }
        return agenda;
    }

    exec::Agenda tune_for(const ImaginedHost& host, const Run& program, double limit_s = 60) {
        return follow(host, exec::program_needs(program.profile.value_or(Profile()), limit_s), limit_s);
    }

    exec::Agenda tune_generally(const ImaginedHost& host, const exec::Policy& known = {}) {
        return follow(host, exec::general_needs(host.hardware(), host.hardware().devices[1], known));
    }

    /// The routines that the stored runs would leave with the CPU.
    QString staying(const ImaginedHost& host, const Run& program) const {
        const auto orders = std::make_unique<offload::Orders>();
        exec::post_policy(exec::derive_policy(*store_, host.hardware()), *orders);
        QStringList names;
        for (const CallGroup& calls : program.profile.value_or(Profile()).calls) {
            if (!exec::why_not_sent(*orders, calls).empty()) {
                names << text_of(calls.name);
            }
        }
        return names.join(' ');
    }

private slots:
    void init() {
        store_.emplace(
            folder_.filePath(QString(QTest::currentTestFunction()) + QTest::currentDataTag()).toStdString());
        log_.clear();
    }

    void cleanup() {
        if (QTest::currentTestFailed()) {
            qInfo().noquote() << log_.join('\n');
        }
    }

    void a_minute_covers_everyday_numpy_data() {
        QTest::addColumn<double>("worker_s");
        QTest::addColumn<double>("size_s");
        QTest::newRow("quick") << 1.0 << 0.4;
        QTest::newRow("usual") << 2.0 << 1.0;
        QTest::newRow("slow") << 3.0 << 1.5;
    }

    void a_minute_covers_everyday_numpy() {
        QFETCH(double, worker_s);
        QFETCH(double, size_s);
        const ImaginedHost host{.worker_s = worker_s, .size_s = size_s};
        QVERIFY(!tune_for(host, everyday_numpy(4096)).ran_out_of_time());
        QCOMPARE(staying(host, everyday_numpy(4096)), "");
    }

    void a_general_policy_covers_it_too_data() { a_minute_covers_everyday_numpy_data(); }

    void a_general_policy_covers_it_too() {
        QFETCH(double, worker_s);
        QFETCH(double, size_s);
        const ImaginedHost host{.worker_s = worker_s, .size_s = size_s};
        QVERIFY(!tune_generally(host).ran_out_of_time());
        QCOMPARE(staying(host, everyday_numpy(4096)) + staying(host, everyday_numpy(8192)), "");
    }

    void tuning_again_goes_on_with_what_was_left_out() {
        const ImaginedHost host;
        const std::vector<exec::Subject> left_out = tune_generally(host).unmeasured();
        QVERIFY(!left_out.empty());
        const exec::Policy known = exec::derive_policy(*store_, host.hardware());
        QVERIFY(exec::general_needs(host.hardware(), host.hardware().devices[1], known).front().subject ==
                left_out.front());
    }

    void a_laptop_gets_to_the_precision_in_which_its_gpu_wins() {
        tune_generally(imagined_laptop);
        QCOMPARE(staying(imagined_laptop,
                         profiled({calls_of("sgemm", cube_of(4096), 1, 1), calls_of("dpotrf", {4096}, 1, 1),
                                   calls_of("ssyevd", {4096}, 1, 1), calls_of("dsyevd", {4096}, 1, 1)},
                                  4)),
                 "dpotrf");
    }

    void a_slow_gpu_still_gives_every_subject_a_run() {
        QVERIFY(tune_for(imagined_laptop, everyday_numpy(4096)).unmeasured().empty());
        QVERIFY(!staying(imagined_laptop, everyday_numpy(4096)).contains("dsyevd"));
    }

    void one_long_call_is_not_staked_on_a_single_run() {
        // The program's LAPACK is over twice as fast as the one that is measured.
        const Run program = profiled({calls_of("dgesdd", {3000, 8000}, 1, 8)}, 9);
        tune_for({}, program);
        QVERIFY(log_.filter("stopped").empty() && log_.back().startsWith("svd in f64 at 8000x3000,"));
        QCOMPARE(staying({}, program), "");
    }

    void a_call_that_was_scaled_down_is_then_timed_on_the_accelerator_alone() {
        const ImaginedHost host;
        const Run program = profiled({calls_of("dsyevd", {12'000}, 1, 100)}, 100);
        tune_for(host, program);
        QVERIFY(store_->load(1).plan.sizes.at(0).m < 12'000);
        const Run alone = store_->load(2);
        QVERIFY(alone.plan.sizes == std::vector<Shape>{{12'000}} && alone.points.size() == 1);
    }

    void a_loss_at_a_scaled_size_leads_to_a_larger_one() {
        // The program's library is so slow that the first size is far too small.
        const ImaginedHost host{.link_bytes_per_s = 3e9};
        const Run program = profiled({calls_of("dpotrf", {12'000}, 1, 2000)}, 2000);
        tune_for(host, program);
        QVERIFY(!exec::derive_policy(*store_, host.hardware()).rules.at(0).shares.at(1));
        QCOMPARE(staying(host, program), "");
    }

    void a_run_that_takes_far_too_long_is_tried_again_smaller() {
        const ImaginedHost host{.core_flops = 10e9};
        const Run program =
            profiled({calls_of("dsyevd", {4096}, 1, 1), calls_of("dpotrf", {512}, 1, 0.1),
                      calls_of("dgetrf", {512, 512}, 1, 0.1), calls_of("dsyrk", {512, 512}, 1, 0.1)},
                     2);
        QVERIFY(tune_for(host, program).unmeasured().empty());
        QVERIFY(log_[0].contains("stopped"));
        QVERIFY(!staying(host, program).contains("dsyevd"));
    }

    void too_little_time_goes_to_the_weightiest() {
        const exec::Agenda agenda = tune_for({}, everyday_numpy(4096), 8);
        QVERIFY(agenda.ran_out_of_time() && log_[0].startsWith("svd"));
        QVERIFY(agenda.unmeasured().back() == exec::Subject{exec::Basis::cholesky});
        const exec::Policy known = exec::derive_policy(*store_, ImaginedHost().hardware());
        QVERIFY(
            exec::program_needs(everyday_numpy(4096).profile.value_or(Profile()), 8, known).front().subject ==
            agenda.unmeasured().front());
    }

    void only_the_few_sizes_that_carry_the_time_are_needed() {
        const Run run = profiled(
            {calls_of("dgeev", {9000}, 1, 900), calls_of("zgemm", {1024, 1000, 500}, 600, 6),
             calls_of("dgemm", cube_of(2000), 100, 4), calls_of("zgemm", {1000, 1024, 512}, 300, 3),
             calls_of("dgemm", cube_of(2900), 10, 1), calls_of("dgemm", cube_of(700), 10, 0.5),
             calls_of("dgemm", cube_of(300), 10, 0.01), calls_of("dsyrk", {900, 900}, 10, 1, "dpotrf"),
             calls_of("sgemm", cube_of(4), 90'000'000, 9)},
            1000);
        QStringList sizes;
        for (const exec::Need& need : exec::program_needs(run.profile.value_or(Profile()), 60)) {
            for (const exec::WantedSize& wanted : need.sizes) {
                sizes << text_of(exec::subjects_text({need.subject}) + " " + format_shape(wanted.size));
            }
        }
        QCOMPARE(sizes, QStringList({"gemm in c128 1000x1000x500", "gemm in f64 2000", "gemm in f64 700"}));
    }

    void tuning_needs_the_cpu_and_one_accelerator() {
        Hardware hardware = some_hardware();
        hardware.default_devices = {"cpu", "cuda:0"};
        QCOMPARE(exec::tuning_devices(hardware, {}), hardware.default_devices);
        VERIFY_REFUSED(exec::tuning_devices(hardware, {"cuda:0"}), "such as cpu,cuda:0");
        hardware.devices[1].shares_cpu_cores = true;
        VERIFY_REFUSED(exec::tuning_devices(hardware, {}), "no usable GPU");
    }
};

SPLITPOINT_SUITE(TuningTest)
#include "tuning_test.moc"
