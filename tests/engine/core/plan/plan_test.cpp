#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/presets/presets.hpp"
#include "engine/core/text/format.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <limits>

using namespace splitpoint;

class PlanTest : public QObject {
    Q_OBJECT

    /// From "key=value key=value", on top of a plan of one size.
    static Plan plan_with(const QString& changes) {
        Plan plan{.sizes = {{64, 32, 16}}};
        for (const QString& change : changes.split(' ', Qt::SkipEmptyParts)) {
            const auto option =
                std::ranges::find(plan_options(), change.section('=', 0, 0).toStdString(), &PlanOption::key);
            option->set(plan, change.section('=', 1).toStdString(), {});
        }
        return plan;
    }

    static std::string settings_of(const QString& changes) {
        const Plan plan = plan_with(changes);
        validate(plan);
        std::string text;
        for (const Setting& setting : settings_for(plan, plan.sizes[0])) {
            text += format_setting(setting) + " | ";
        }
        return text;
    }

    static Hardware machine_with(const DeviceInfo& accelerator) {
        return {.devices = {{.id = "cpu"}, accelerator}, .default_devices = {"cpu", accelerator.id}};
    }

private slots:
    void contradictions_are_refused_data() {
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* changes, const char* cause) { QTest::newRow(changes) << cause; };
        row("sizes=", "no sizes");
        row("workload=fft", "unknown workload 'fft'");
        row("devices=cpu,cpu", "listed twice");
        row("strategy=", "no strategy");
        row("strategy=dynamic chunks=", "needs a chunk count");
        row("strategy=dynamic shares=1", "shares belong");
        row("strategy=dynamic devices=cpu", "two devices");
        row("strategy=plain devices=cpu", "needs an accelerator");
        row("strategy=cublasxt devices=cpu,opencl:0", "needs a CUDA device");
        row("shares=0.5 devices=cpu", "needs two devices");
        row("shares=0.5:0.5 devices=cpu,cuda:0,cuda:1", "for 2 devices, and the plan has 3");
        row("shares=0.5:0.4:0.4", "add up to 1.3");
        row("lda=15", "lda is 15, but a stored row has 16");
        row("lda=16 transpose_a=true", "has 64");
        row("ldb=31", "ldb");
        row("ldc=31", "ldc");
        row("alpha=1+2i", "alpha is complex, so it needs the precision c128");
        row("conjugate_b=true precision=f32", "needs the precision c128 or c64");
        row("precision=c64 lda=16 conjugate_a=true", "has 64");
        row("workload=gemv sizes=8 precision=c128", "gemv has no precision c128");
        row("device_memory=4", "at least 64 KiB");
        row("tolerance=5", "tolerance");
        row("budget=0", "budget");
        row("a=a.npy", "both A and B");
        row("a=a.npy b=b.npy sizes=1,2", "set the size");
        row("reuse=true devices=cpu", "needs an accelerator");
        row("sizes=1:10000 steps=1024", "10250000 points; the limit is 100000");
    }

    void contradictions_are_refused() {
        QFETCH(QString, cause);
        VERIFY_REFUSED(validate(plan_with(QTest::currentDataTag())), cause);
    }

    void values_that_no_parser_gives_are_refused() {
        const std::vector<Shape> sizes{{8, 8, 8}};
        const double nan = std::numeric_limits<double>::quiet_NaN();
        VERIFY_REFUSED(validate({.sizes = {{8, 0, 8}}}), "a size must be");
        VERIFY_REFUSED(validate({.sizes = sizes, .steps = 1'000'000'000}), "steps");
        VERIFY_REFUSED(validate({.sizes = sizes, .shares = {{nan}}}), "a share");
        VERIFY_REFUSED(validate({.sizes = sizes, .options = {kinds::alpha.is(nan)}}), "finite");
        VERIFY_REFUSED(validate({.goal = Goal::find, .sizes = sizes, .devices = {"cpu"}}), "exactly two");
        VERIFY_REFUSED(validate({.goal = Goal::multiply, .sizes = sizes}), "needs files");
        QCOMPARE(testing::refusal_of([] { validate({.a_file = "a.npy", .b_file = "b.npy"}); }), "accepted");
    }

    void factors_may_be_complex() {
        for (const auto& [typed, meant] : {std::pair{"1+2i", "1+2i"},
                                           {"(1-2j)", "1-2i"},
                                           {"-1.5 - 2I", "-1.5-2i"},
                                           {"-i", "0-1i"},
                                           {"1e-3j", "0+0.001i"},
                                           {"1e+2-1e-2i", "100-0.01i"},
                                           {"3+0i", "3"},
                                           {"-0.5", "-0.5"}}) {
            QCOMPARE(spell_scalar(parse_scalar(typed, "alpha")), meant);
        }
        for (const char* typed : {"", "1+2", "2i+1", "1+-2i", "1+infi", "1,5i", "e-1i", "(1+2i"}) {
            VERIFY_REFUSED(parse_scalar(typed, "alpha"), "alpha must be a finite number");
        }
    }

    void settings() {
        QCOMPARE(settings_of("devices=cpu,cuda:0 steps=2 launch_order=listed,reversed"),
                 "0% | 50% | 50%, reversed | 100% | ");
        QCOMPARE(settings_of("devices=cpu,cuda:0 shares=0.9,90%,0.1:0.9 strategy=static,static"), "90% | ");
        QCOMPARE(settings_of("devices=cpu"), "alone | ");
        QCOMPARE(settings_of("devices=cpu,cuda:0 strategy=dynamic,plain chunks=4,4,8"),
                 "dynamic, 4 chunks | dynamic, 8 chunks | plain | ");
        QCOMPARE(settings_of("devices=cpu,cuda:0,cuda:1 shares=0.5,0.333:0.333:0.333"),
                 "25%:50%:25% | 33.33%:33.33%:33.33% | ");
        const auto baselines =
            settings_for(plan_with("devices=cpu,opencl:0,cuda:0 strategy=plain,cublasxt"), {});
        QVERIFY(baselines.at(0).shares == (Shares{0, 1, 0}));
        QVERIFY(baselines.at(1).shares == (Shares{0, 0, 1}));
        QVERIFY(shares_per_device({0.9}, 2) == (Shares{0.1, 0.9}));
        QCOMPARE(count_points(plan_with("sizes=1024,2048,4096")), 51);
    }

    void host_memory_counts_in_64_bits() {
        QCOMPARE(host_bytes({}, {46341, 46341, 46341}), 3LL * 8 * 46341LL * 46341);
        QCOMPARE(host_bytes(plan_with("precision=f16 beta=1 lda=100 transpose_a=true"), {64, 32, 16}),
                 2LL * (16LL * 100 + 16LL * 32 + 64LL * 32));
        QCOMPARE(host_bytes({}, parse_shape("2147483647")), std::numeric_limits<std::int64_t>::max());
    }

    void presets_fit_the_machine() {
        const Hardware cuda = machine_with({.id = "cuda:0"});
        const Hardware pocl = machine_with({.id = "opencl:0", .shares_cpu_cores = true});
        QCOMPARE(presets(cuda).size(), 25U);
        QCOMPARE(presets(pocl).size(), 25U);
        QCOMPARE(presets(pocl).front().id, "first-look");
        QCOMPARE(spell_sizes(find_preset("sweep", cuda).plan.sizes), "1024,2048,4096");
        QCOMPARE(spell_sizes(find_preset("sweep", pocl).plan.sizes), "256,512,1024");
        QCOMPARE(find_preset("baselines", cuda).plan.strategies.back(), Strategy::cublasxt);
        QCOMPARE(find_preset("baselines", pocl).plan.strategies.back(), Strategy::plain);
        const Hardware no_fp64 =
            machine_with({.id = "opencl:0", .unsupported = {{Precision::f64, "no FP64"}}});
        QCOMPARE(presets(no_fp64).front().plan.precision, Precision::f32);
        const auto alone = presets({.devices = {{.id = "cpu"}}, .default_devices = {"cpu"}});
        QCOMPARE(alone.front().id, "first-look");
        QCOMPARE(std::ranges::count(alone, "find", &Preset::id), 0);
        VERIFY_REFUSED(find_preset("other", cuda), "choose from first-look, sweep");
    }
};

SPLITPOINT_SUITE(PlanTest)
#include "plan_test.moc"
