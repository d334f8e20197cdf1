#include "engine/core/matrices/matrix_file.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/ops/gemm/reference.hpp"
#include "tests/engine/ops/gemm/open_problem.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

namespace splitpoint::testing {
namespace {

struct Studied {
    Tradeoff tradeoff;
    std::map<std::string, std::string> warnings;
    int announcements = 0;

    Studied(Plan plan, const Shape& shape, execute::Machine& machine) {
        plan.methods = {Method::emulated};
        tradeoff = ops::gemm::make_problem(plan, shape, machine)
                       ->measure_tradeoff({[&](const std::string&) { ++announcements; },
                                           [&](const Warning& each) { warnings[each.code] = each.message; }});
    }

    Alternative find(Precision precision, Method method = Method::native, double accuracy = 0) const {
        for (const Alternative& each : tradeoff.alternatives) {
            if (each.precision == precision && each.method == method && each.accuracy == accuracy) {
                return each;
            }
        }
        throw std::runtime_error("an alternative is missing");
    }
};

/// Gives 1e-3 when it is asked for 1e-9.
class CarelessEmulation final : public kernels::ProcessorEmulation {
public:
    explicit CarelessEmulation(std::shared_ptr<ProcessorEmulation> kit) : kit_(std::move(kit)) {}

    kernels::IntegerUnits units() const override { return kit_->units(); }
    void set_threads(int threads) override { kit_->set_threads(threads); }

    int run(const kernels::EmulatedCall& call, const kernels::HostOperands& operands,
            std::byte* scratch) override {
        kernels::EmulatedCall careless = call;
        careless.accuracy = call.accuracy == 1e-9 ? 1e-3 : call.accuracy;
        return kit_->run(careless, operands, scratch);
    }

private:
    std::shared_ptr<ProcessorEmulation> kit_;
};

kernels::HostMatrix matrix_over(std::vector<double>& values, std::int64_t stride) {
    return {reinterpret_cast<std::byte*>(values.data()), stride};
}

/// Of two square files whose elements `value` gives.
Plan plan_on_files(const QTemporaryDir& folder, std::int64_t side, const std::function<double()>& value) {
    Plan plan{.samples = 1,
              .a_file = folder.filePath("a.npy").toStdString(),
              .b_file = folder.filePath("b.npy").toStdString()};
    for (const std::string& file : {plan.a_file, plan.b_file}) {
        std::vector<double> values(side * side);
        std::ranges::generate(values, value);
        write_matrix(file, Precision::f64, matrix_over(values, side), side, side);
    }
    return plan;
}

} // namespace

class TradeoffTest : public QObject {
    Q_OBJECT

private slots:
    void the_reference_keeps_what_f64_loses() {
        Rig rig({"cpu"});
        // (1 + 2^-30)² - 1 is 2^-29 + 2^-60, and f64 drops the second term.
        std::vector<double> a{1 + 0x1p-30, 1};
        std::vector<double> b{1 + 0x1p-30, -1};
        std::vector<double> c{0x1p-29};
        const ops::gemm::Reference reference({.m = 1, .n = 1, .k = 2}, {matrix_over(a, 2), matrix_over(b, 1)},
                                             1, rig.machine->helpers());
        const auto errors = [&] { return reference.errors_of(matrix_over(c, 1), Precision::f64); };
        QVERIFY(std::abs(errors().relative / 0x1p-31 - 1) < 1e-6);
        QVERIFY(std::abs(errors().element / 0x1p-61 - 1) < 1e-6);
        c[0] += 0x1p-60;
        QVERIFY(errors().element == 0);
        c[0] = NAN;
        QVERIFY(std::isinf(errors().element));
    }

    void errors_rise_as_moduli_fall() {
        Rig rig({"cpu"});
        const Studied study({.samples = 3, .options = {kinds::accuracy.is(2e-9)}}, {70, 33, 300},
                            *rig.machine);
        QVERIFY(study.warnings.empty() && study.announcements >= 8);
        // The CPU has no tf32, and the wanted accuracy takes the place of its neighbour in the ladder.
        QCOMPARE(study.tradeoff.alternatives.size(), 7);
        Alternative finer{.moduli = 99};
        for (const double accuracy : {0.0, 1e-12, 2e-9, 1e-6, 1e-3}) {
            const Alternative each = study.find(Precision::f64, Method::emulated, accuracy);
            QVERIFY(each.moduli < finer.moduli && each.element_error > finer.element_error);
            QVERIFY(each.element_error < std::max(accuracy, 1e-15) && each.error > each.element_error);
            QVERIFY(each.timing.samples == 3 && each.timing.interval_s);
            finer = each;
        }
    }

    void every_form_of_product_gets_the_errors_of_its_precision() {
        Rig rig({"cpu"});
        Dice dice(17);
        for (int round = 0; round < 10; ++round) {
            const bool is_real = round % 2 == 0;
            Plan plan{.precision = is_real ? Precision::f64 : Precision::c128, .samples = 1};
            plan.seed = round;
            for (const auto* option : {&kinds::transpose_a, &kinds::transpose_b}) {
                option->set(plan, dice.flip());
            }
            for (const auto* option : {&kinds::conjugate_a, &kinds::conjugate_b}) {
                option->set(plan, !is_real && dice.flip());
            }
            kinds::alpha.set(plan, Scalar(-1.5, is_real ? 0 : 2));
            kinds::beta.set(plan, dice.flip() ? Scalar(0.5, is_real ? 0 : -1) : Scalar(0));
            kinds::lda.set(plan, std::int64_t{dice.flip() ? 333 : 0});
            const Studied study(plan, {dice.between(5, 70), dice.between(5, 70), dice.between(9, 300)},
                                *rig.machine);
            QVERIFY2(study.warnings.empty(), study.warnings.begin()->second.c_str());
            const double native = study.find(plan.precision).element_error;
            const double single = study.find(is_real ? Precision::f32 : Precision::c64).element_error;
            QVERIFY(native > 1e-18 && native < 2e-15);
            QVERIFY(single > 1e-9 && single < 1e-6);
        }
    }

    void emulation_that_breaks_its_bound_gets_no_time() {
        Rig rig({"cpu"});
        execute::Unit& cpu = (*rig.machine)[0];
        cpu.emulation = std::make_shared<CarelessEmulation>(cpu.processor->make_emulation());
        Studied study({.samples = 1}, {24, 24, 24}, *rig.machine);
        const Alternative wrong = study.find(Precision::f64, Method::emulated, 1e-9);
        QVERIFY(wrong.element_error > 1e-9 && wrong.timing == Timing{});
        QVERIFY(study.warnings["tradeoff-wrong"].find("emulation to 1e-09 is wrong") != std::string::npos);
        QCOMPARE(study.find(Precision::f64, Method::emulated, 1e-6).timing.samples, 1);
    }

    void files_show_what_their_data_need() {
        Rig rig({"cpu"});
        Dice dice(3);
        const QTemporaryDir folder;
        const Studied integers(plan_on_files(folder, 20, [&] { return dice.between(-9, 9); }), {20, 20, 20},
                               *rig.machine);
        const Alternative exact = integers.find(Precision::f64, Method::emulated);
        QVERIFY(exact.element_error == 0 && exact.moduli > 0 && exact.moduli < 5);
        QCOMPARE(integers.tradeoff.alternatives.size(), 3); // Every accuracy takes the same moduli.

        Studied huge(plan_on_files(folder, 20, [&] { return 1e30 * dice.fraction(); }), {20, 20, 20},
                     *rig.machine);
        QVERIFY(huge.warnings["tradeoff-gap"].find("f32 is left out") != std::string::npos);
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, huge.find(Precision::f32));
    }

    void a_short_budget_cuts_the_ladder() {
        Rig rig({"cpu"});
        const Studied study({.budget_s = 1e-9}, {24, 24, 24}, *rig.machine);
        QVERIFY(study.warnings.contains("tradeoff-cut"));
        QCOMPARE(study.tradeoff.alternatives.size(), 3);
        QCOMPARE(study.find(Precision::f32).timing.samples, 3);
    }

    void an_accelerator_is_studied_in_every_memory_mode_if_it_can_emulate() {
        for (const MemoryMode memory : {MemoryMode::pinned, MemoryMode::pageable, MemoryMode::resident}) {
            Rig rig({"sim:0", "sim:1"});
            rig.gpus[0].has_integer_units = false;
            const Studied study({.memory = memory, .samples = 1}, {20, 17, 33}, *rig.machine);
            QCOMPARE(study.tradeoff.device, 1);
            QVERIFY2(study.warnings.empty(), study.warnings.begin()->second.c_str());
            QCOMPARE(study.tradeoff.alternatives.size(), 8);
            QVERIFY(study.find(Precision::tf32).element_error < 1e-3);
        }
        Rig rig({"sim:0"});
        rig.gpus[0].has_integer_units = false;
        QVERIFY_THROWS_EXCEPTION(Unsuitable, Studied({}, {8, 8, 8}, *rig.machine));
    }

    void a_cuda_card_has_all_of_them() {
        if (std::ranges::count(real_accelerators(), "cuda:0") == 0) {
            QSKIP("there is no CUDA device");
        }
        Rig rig({"cuda:0"});
        try {
            const Studied study({.samples = 1}, {1000, 900, 1100}, *rig.machine);
            QVERIFY2(study.warnings.empty(), study.warnings.begin()->second.c_str());
            QVERIFY(study.find(Precision::f64, Method::emulated).element_error < 1e-15);
            QVERIFY(study.find(Precision::f32).element_error < 1e-6);
        } catch (const Unsuitable& error) {
            QSKIP(error.what());
        }
    }

    void the_rounded_operands_count_towards_host_memory() {
        const Plan native{.devices = {"cuda:0"}};
        Plan plan = native;
        plan.methods = {Method::emulated};
        const Shape shape{4096, 4096, 4096};
        const auto growth = [&] {
            return ops::gemm::needed_bytes(plan, shape) / ops::gemm::needed_bytes(native, shape);
        };
        QVERIFY(std::abs(growth() - 1.5) < 0.01);
        plan.goal = Goal::multiply;
        QCOMPARE(growth(), 1);
    }
};

SPLITPOINT_SUITE(TradeoffTest)

} // namespace splitpoint::testing

#include "tradeoff_test.moc"
