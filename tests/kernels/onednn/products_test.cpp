#include "kernels/cpu/emulation/onednn.hpp"
#include "kernels/cpu/emulation/units.hpp"
#include "tests/engine/runtime/detect/fresh_process.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/suite.hpp"

#include <QDir>
#include <QTemporaryDir>
#include <oneapi/dnnl/dnnl_version.h>
#include <sched.h>

namespace splitpoint::kernels::cpu::emulation {

using testing::in_fresh_process;

class ProductsTest : public QObject {
    Q_OBJECT

    /// Against sums in which B is a plain matrix.
    static void check_product(OneDnn& library, BlockProduct product, int largest) {
        testing::Dice dice(product.rows);
        std::vector<std::uint8_t> a(product.rows * product.depth);
        std::ranges::generate(a, [&] { return dice.between(0, 2 * largest - 1); });
        std::vector<std::int8_t> b(product.depth * product.columns);
        std::vector<std::int32_t> expected(product.rows * product.columns);
        for (std::int64_t index = 0; index < std::ssize(b); ++index) {
            const std::int64_t position = index / product.columns;
            const std::int64_t column = index % product.columns;
            const auto element = static_cast<std::int8_t>(dice.between(-largest, largest - 1));
            b[place_in_b(product.depth, column, position)] = element;
            for (std::int64_t row = 0; row < product.rows; ++row) {
                expected[row * product.columns + column] += a[row * product.depth + position] * element;
            }
        }
        std::vector<std::int32_t> sums(expected.size(), -1);
        library.multiply({product.rows, product.columns, product.depth, a.data(), b.data(), sums.data()});
        QVERIFY(sums == expected);
    }

private slots:
    void it_reads_the_planes_as_they_lie() {
        OneDnn library;
        // Small bytes saturate on no CPU.
        const int largest = library.is_exact() ? 128 : 16;
        for (const BlockProduct& shape :
             {BlockProduct{16, 64, 64}, {48, 192, 320}, {16, 64, 64}, {32, 64, 2112}}) {
            check_product(library, shape, largest);
        }
    }

    void it_starts_no_thread_and_moves_none() {
        if (!in_fresh_process("products", {{"OMP_NUM_THREADS", "4"}, {"OMP_PROC_BIND", "true"}})) {
            return;
        }
        const auto threads_and_cores = [] {
            cpu_set_t cores{};
            return std::pair(QDir("/proc/self/task").count(),
                             sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0);
        };
        const auto before = threads_and_cores();
        OneDnn library;
        check_product(library, {64, 128, 256}, 16);
        QCOMPARE(threads_and_cores(), before);
    }

    void a_cpu_without_integer_units_never_loads_it() {
        if (!in_fresh_process("products")) {
            return;
        }
        const ChosenUnits units = choose_units("");
        QVERIFY(!units.by_onednn && units.words.shortfall.empty());
        QCOMPARE(units.words.name, "plain vectors");
        QFile maps("/proc/self/maps");
        QVERIFY(maps.open(QFile::ReadOnly) && !maps.readAll().contains("libdnnl"));
    }

    void it_is_not_trusted_without_the_units() {
        if (!in_fresh_process("products", {{"ONEDNN_MAX_CPU_ISA", "AVX2"}})) {
            return;
        }
        const ChosenUnits units = choose_units("AMX");
        QVERIFY(!units.by_onednn);
        QCOMPARE(units.words.name, "plain vectors");
        QVERIFY(QString::fromStdString(units.words.shortfall).contains("AMX unused"));
    }

    void a_library_that_cannot_be_loaded_is_named() {
        const QTemporaryDir folder;
        const QString name = QString("libdnnl.so.%1").arg(DNNL_VERSION_MAJOR);
        QVERIFY(QFile(folder.filePath(name)).open(QFile::WriteOnly));
        if (!in_fresh_process(
                "products",
                {{"LD_LIBRARY_PATH", folder.path() + ":" + qEnvironmentVariable("LD_LIBRARY_PATH", "/")}})) {
            return;
        }
        const ChosenUnits units = choose_units("VNNI");
        QVERIFY(!units.by_onednn);
        const QString shortfall = QString::fromStdString(units.words.shortfall);
        QVERIFY2(shortfall.contains("VNNI unused") && shortfall.contains(name), qPrintable(shortfall));
    }
};

SPLITPOINT_SUITE(ProductsTest)

} // namespace splitpoint::kernels::cpu::emulation

#include "products_test.moc"
