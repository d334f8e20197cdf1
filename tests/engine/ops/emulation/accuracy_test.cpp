#include "tests/engine/ops/emulation/properties.hpp"
#include "tests/support/suite.hpp"

namespace splitpoint::testing {

class AccuracyTest : public QObject {
    Q_OBJECT

    static Rig rig_of_row() {
        QFETCH_GLOBAL(QString, device);
        return {{device.toStdString()}};
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("device");
        QTest::newRow("cpu") << "cpu";
        QTest::newRow("simulated") << "sim:0";
    }

    void each_element_is_as_accurate_as_promised_data() {
        QTest::addColumn<QString>("kind");
        for (const QString& kind : operand_kinds()) {
            QTest::newRow(qPrintable(kind)) << kind;
        }
    }

    void each_element_is_as_accurate_as_promised() {
        QFETCH(QString, kind);
        check_accuracy(*rig_of_row().machine, kind, 8);
    }

    void integers_are_exact() { check_integers_are_exact(*rig_of_row().machine, 40); }

    void only_tiles_with_nan_or_infinity_are_native() {
        check_only_tiles_with_nan_or_infinity_are_native(*rig_of_row().machine, 12);
    }

    void long_lines_overflow_nothing() { check_long_lines(*rig_of_row().machine); }

    void fewer_digits_take_fewer_moduli() {
        const Rig rig = rig_of_row();
        Specimen specimen({.sizes = {{24, 24, 1000}}}, *rig.machine);
        int before = std::numeric_limits<int>::max();
        for (const double accuracy : {0.0, 1e-11, 1e-7, 1e-3}) {
            const int moduli =
                specimen.run(specimen.tiles(32, accuracy)).emulated.value_or(Emulated{}).moduli;
            QVERIFY(moduli > 0 && moduli < before);
            QVERIFY(specimen.error() <= std::max(accuracy, few_roundoffs) &&
                    specimen.error() > accuracy / 1e4);
            before = moduli;
        }
    }

    /// Equal elements are all rounded the same way, so their errors add up, as native arithmetic's may.
    void equal_elements_keep_the_bounds() {
        const Rig rig = rig_of_row();
        constexpr std::int64_t depth = 4096;
        Specimen specimen({.sizes = {{16, 16, depth}}}, *rig.machine,
                          [](Operand operand, std::int64_t line, std::int64_t) {
                              return (operand == Operand::a ? 1.0 : 0.1) / static_cast<double>(line + 3);
                          });
        specimen.run_natively();
        const double native_error = specimen.error();
        specimen.run(specimen.tiles(16));
        QVERIFY(specimen.error() <= std::max(native_error, std::sqrt(depth) * roundoff));
        for (double accuracy = 1e-13; accuracy < 1e-2; accuracy *= 3) {
            QCOMPARE(specimen.run(specimen.tiles(16, accuracy)).emulated.value_or(Emulated{}).fraction, 1.0);
            QVERIFY(specimen.error() <= accuracy);
        }
    }
};

SPLITPOINT_SUITE(AccuracyTest)

} // namespace splitpoint::testing

#include "accuracy_test.moc"
