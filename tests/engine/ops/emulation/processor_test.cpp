#include "engine/worker/measure/admission.hpp"
#include "tests/engine/ops/emulation/properties.hpp"
#include "tests/support/suite.hpp"

#include <QRegularExpression>
#include <hwy/targets.h>

namespace splitpoint::testing {

/// What is particular to the CPU's kit: its instruction sets, and its own order of planes and products.
class ProcessorTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void every_instruction_set_is_right_data() {
        QTest::addColumn<qint64>("target");
        for (const qint64 target : {HWY_AVX3, HWY_AVX2, HWY_NEON, HWY_EMU128 | HWY_SCALAR}) {
            if ((hwy::SupportedTargets() & target) != 0) {
                QTest::newRow(hwy::TargetName(target & -target)) << target;
            }
        }
    }

    void every_instruction_set_is_right() {
        QFETCH(qint64, target);
        hwy::SetSupportedTargetsForTest(target);
        const Rig rig({"cpu"});
        for (const char* kind : {"uniform", "exponents spread", "some subnormals", "only subnormals"}) {
            check_accuracy(*rig.machine, kind, 3);
        }
        check_integers_are_exact(*rig.machine, 8);
        check_only_tiles_with_nan_or_infinity_are_native(*rig.machine, 4);
    }

    void large_tiles_are_right() { check_large_tiles(*Rig({"cpu"}).machine); }

    /// The lines span several slices of a plane, and their halves are unlike, so the outlines are multiplied
    /// too.
    void pieces_may_start_anywhere_in_a_deep_panel() {
        const Rig rig({"cpu"});
        Dice dice(7);
        for (int round = 0; round < 4; ++round) {
            const Shape shape{9, 128 + round, dice.between(2100, 4400)};
            Specimen specimen(any_plan(dice, shape), *rig.machine,
                              [&](Operand, std::int64_t, std::int64_t position) {
                                  return (dice.fraction() - 0.5) / (position < 2 * shape.k / 3 ? 1000 : 1);
                              });
            const std::int64_t row = dice.between(1, 8);
            const std::int64_t column = dice.between(50, 127);
            const DeviceWork work = specimen.run(
                specimen.tiles(256),
                {{{row, 9}, {column, shape.n}}, {{0, 9}, {0, column}}, {{0, row}, {column, shape.n}}});
            QCOMPARE(work.emulated.value_or(Emulated{}).fraction, 1.0);
            QVERIFY(specimen.error() <= few_roundoffs);
        }
    }

    void only_a_run_that_emulates_names_the_integer_units() {
        kernels::Backends backends;
        const auto kernel_with = [&](Method method) {
            const Plan plan{.sizes = {{8, 8, 8}}, .devices = {"cpu"}, .methods = {method}};
            return QString::fromStdString(measure::admit(plan, backends).hardware.devices.front().kernel);
        };
        const QString native = kernel_with(Method::native);
        QVERIFY(!native.contains("int8"));
        const QRegularExpression units(R"(, int8 on (plain vectors|(AMX|VNNI) \(oneDNN [\d.]+\))$)");
        QVERIFY(kernel_with(Method::emulated).contains(units));
        QCOMPARE(kernel_with(Method::emulated).remove(units), native);
    }
};

SPLITPOINT_SUITE(ProcessorTest)

} // namespace splitpoint::testing

#include "processor_test.moc"
