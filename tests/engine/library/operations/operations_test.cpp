#include "engine/library/operations/copier.hpp"
#include "tests/engine/library/operations/caller.hpp"
#include "tests/engine/ops/rig/rig.hpp"
#include "tests/support/suite.hpp"

#include <numeric>

namespace splitpoint::testing {

using offload::Fate;
using offload::Operation;

class OperationsTest : public QObject {
    Q_OBJECT

    using Property = void (*)(Caller&);
    static constexpr std::array all_types{Precision::f64, Precision::c64, Precision::f32, Precision::c128};
    static constexpr std::array<Property, 6> divisible{try_products, try_rank_update, try_triangles,
                                                       try_lu,       try_cholesky,    try_qr};
    static constexpr std::array<Property, 2> iterative{try_eigh, try_svd};

    /// Empty if all hold.
    static QString fault_of(Caller& caller, std::span<const Property> properties, int rounds) {
        for (int round = 0; round < rounds; ++round) {
            caller.precision = all_types.at(round % all_types.size());
            for (const Property property : properties) {
                try {
                    property(caller);
                } catch (const std::runtime_error& fault) {
                    return QString("round %1: %2").arg(round).arg(fault.what());
                }
            }
        }
        return "";
    }

    /// With its results where its operands are.
    static offload::Call in_place(Operation operation, std::int64_t n, Held& a, Held& b,
                                  std::vector<double>& values) {
        const bool solves = operation != Operation::geqrf && operation != Operation::eigh;
        return {.operation = operation,
                .shape = {n, operation == Operation::eigh ? 0 : n, operation == Operation::trsm ? n : 0},
                .a = a.matrix(),
                .b = b.matrix(),
                .c = solves ? b.matrix() : a.matrix(),
                .factors = a.matrix(),
                .values = reinterpret_cast<std::byte*>(values.data()),
                .beta = 1};
    }

private slots:
    void every_operation_is_right_data() {
        QTest::addColumn<QStringList>("ids");
        QTest::addColumn<QList<double>>("shares");
        QTest::addColumn<int>("cap_bytes");
        QTest::newRow("the CPU") << QStringList{"cpu"} << QList{1.0} << 0;
        QTest::newRow("a GPU") << QStringList{"cpu", "sim:0"} << QList{0.0, 1.0} << 0;
        QTest::newRow("out of core") << QStringList{"sim:0"} << QList{1.0} << 100'000;
        QTest::newRow("three devices") << QStringList{"cpu", "sim:0", "sim:1"} << QList{0.3, 0.4, 0.3} << 0;
    }

    void every_operation_is_right() {
        QFETCH(const QStringList, ids);
        QFETCH(const QList<double>, shares);
        QFETCH(const int, cap_bytes);
        std::vector<std::string> names;
        for (const QString& id : ids) {
            names.push_back(id.toStdString());
        }
        Caller caller(names, {shares.begin(), shares.end()}, cap_bytes);
        caller.longest = 64;
        QCOMPARE(fault_of(caller, divisible, 12), "");
        QVERIFY(cap_bytes == 0 || caller.gpus[0].peak_bytes <= cap_bytes);
        caller.longest = 20;
        QCOMPARE(fault_of(caller, iterative, cap_bytes == 0 ? 12 : 0), "");
    }

    void every_operation_is_right_on_a_real_accelerator() {
        const std::vector<std::string> ids = real_accelerators();
        if (ids.empty()) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
        const bool is_cuda = ids.front().starts_with("cuda");
        Caller caller({"cpu", ids.front()}, {0, 1});
        caller.longest = is_cuda ? 200 : 40;
        QCOMPARE(fault_of(caller, divisible, is_cuda ? 12 : 2), "");
        if (is_cuda) {
            QCOMPARE(fault_of(caller, iterative, 12), "");
        } else {
            QVERIFY(fault_of(caller, iterative, 1).contains("no eigh"));
            QCOMPARE(fault_of(caller, divisible, 1), "");
        }
    }

    /// cuSOLVER's polar method would answer for another matrix.
    void a_singular_svd_on_cuda_is_right_or_declined() {
        if (const auto ids = real_accelerators(); ids.empty() || !ids.front().starts_with("cuda")) {
            QSKIP("there is no CUDA device");
        }
        Caller caller({"cuda:0"}, {1});
        for (const Precision precision : all_types) {
            caller.precision = precision;
            const PlainMatrix column = caller.random(200, 1);
            Held a = caller.hold(column * column.transposed(true));
            Held left = caller.room(200, 200);
            std::vector<std::byte> values(200 * sizeof(double));
            const Fate fate = caller
                                  .offer({.operation = Operation::svd,
                                          .shape = {200, 200},
                                          .a = a.matrix(),
                                          .c = left.matrix(),
                                          .values = values.data()})
                                  .fate;
            const PlainMatrix found = PlainMatrix::load(real_precision(precision), {values.data(), 2}, 2, 1);
            const double epsilon = real_precision(precision) == Precision::f64 ? 2.2e-16 : 1.2e-7;
            QVERIFY(fate == Fate::doubtful ||
                    (fate == Fate::offloaded && found(1, 0).real() < 50 * epsilon * found(0, 0).real()));
        }
    }

    void a_device_that_fails_at_any_step_changes_nothing() {
        using enum Operation;
        for (const Operation operation : {syrk, trsm, gesv, posv, potri, geqrf, eigh}) {
            int failures = 0;
            for (std::int64_t commands = 0;; commands = 3 * commands + 1) {
                Caller caller({"cpu", "sim:0"}, {0, 1});
                const std::int64_t n = operation == eigh ? 8 : 40;
                const PlainMatrix definite = heavier(caller.random(n, n), 50);
                std::vector<double> values(n);
                Held a = caller.hold(definite);
                Held b = caller.hold(definite);
                caller.make(in_place(operation, n, a, b, values));
                a = caller.hold(definite);
                const auto before = std::tuple(a.bytes(), b.bytes(), values);
                caller.gpus[0].commands_until_failure = commands;
                const Fate fate = caller.offer(in_place(operation, n, a, b, values)).fate;
                if (fate == Fate::offloaded) {
                    break;
                }
                ++failures;
                QCOMPARE(fate, Fate::device_failed);
                QVERIFY(before == std::tuple(a.bytes(), b.bytes(), values));
            }
            QVERIFY(failures > 1);
        }
    }

    void a_doubtful_matrix_is_left_as_it_was_data() {
        QTest::addColumn<int>("operation");
        QTest::addColumn<double>("element"); // On the diagonal of the identity, in column 20.
        QTest::addColumn<int>("info");
        QTest::addColumn<bool>("on_cpu_too");
        const auto row = [](const char* name, Operation operation, double element, int info,
                            bool on_cpu_too) {
            QTest::newRow(name) << static_cast<int>(operation) << element << info << on_cpu_too;
        };
        row("singular", Operation::gesv, 0, 20, true);
        row("nearly singular", Operation::gesv, 1e-17, 0, false);
        row("indefinite", Operation::posv, -1, 20, true);
        row("a singular factor", Operation::potri, 0, 20, true);
        row("a singular triangle", Operation::trsm, 0, 0, false);
        row("near overflow", Operation::geqrf, 1e200, 0, false);
        row("infinite", Operation::geqrf, HUGE_VAL, 0, false);
        row("NaN in a factor", Operation::potri, qQNaN(), 0, false);
        row("NaN", Operation::eigh, qQNaN(), 0, true);
    }

    void a_doubtful_matrix_is_left_as_it_was() {
        QFETCH(const int, operation);
        QFETCH(const double, element);
        QFETCH(const int, info);
        QFETCH(const bool, on_cpu_too);
        PlainMatrix matrix = PlainMatrix::identity(40);
        matrix(19, 19) = element;
        for (const double cpu_share : {0.0, 1.0}) {
            Caller caller({"cpu", "sim:0"}, {cpu_share, 1 - cpu_share});
            std::vector<double> values(40);
            Held a = caller.hold(matrix);
            Held b = caller.hold(caller.random(40, 40));
            const auto before = std::tuple(a.bytes(), b.bytes());
            const offload::Reply reply =
                caller.offer(in_place(static_cast<Operation>(operation), 40, a, b, values));
            if (cpu_share == 1 && !on_cpu_too) {
                QCOMPARE(reply.fate, Fate::offloaded);
                continue;
            }
            QCOMPARE(reply.fate, Fate::doubtful);
            QCOMPARE(reply.info, info);
            QVERIFY(before == std::tuple(a.bytes(), b.bytes()));
        }
    }

    /// Whether such a pivot comes out above 0 is chance, and a program may be testing for definiteness.
    void a_pivot_of_cholesky_that_is_mere_rounding_is_doubtful() {
        const auto fate_with = [](double coupling, double last) {
            PlainMatrix matrix = PlainMatrix::identity(40);
            matrix(39, 0) = coupling;
            matrix(39, 39) = last;
            Caller caller({"cpu", "sim:0"}, {0, 1});
            Held a = caller.hold(matrix);
            return caller
                .offer({.operation = Operation::potrf, .shape = {40}, .a = a.matrix(), .factors = a.matrix()})
                .fate;
        };
        QCOMPARE(fate_with(1, 1 + std::ldexp(1, -51)), Fate::doubtful);
        QCOMPARE(fate_with(1, 1 + 1e-12), Fate::offloaded);
        QCOMPARE(fate_with(0, 1e-60), Fate::offloaded);
    }

    void nan_in_factors_is_not_spread_further_than_by_lapack() {
        std::vector<std::int32_t> pivots(40);
        std::iota(pivots.begin(), pivots.end(), 1);
        std::vector<double> taus(40, 1);
        PlainMatrix matrix = PlainMatrix::identity(40);
        matrix(30, 20) = qQNaN();
        for (const Operation operation : {Operation::orgqr, Operation::getri, Operation::potri}) {
            Caller caller({"cpu", "sim:0"}, {0, 1});
            Held a = caller.hold(matrix);
            const std::vector<std::byte> before = a.bytes();
            const offload::Call call{.operation = operation,
                                     .shape = {40, 40, 40},
                                     .a = a.matrix(),
                                     .c = a.matrix(),
                                     .pivots = {reinterpret_cast<std::byte*>(pivots.data())},
                                     .values = reinterpret_cast<std::byte*>(taus.data())};
            QCOMPARE(caller.offer(call).fate, Fate::doubtful);
            QVERIFY(a.bytes() == before);
        }
    }

    void a_real_beta_keeps_an_infinity_to_its_own_part() {
        execute::ThreadPool threads(std::vector<std::vector<Core>>(1));
        std::complex<double> product(1, 2);
        std::complex<double> c(HUGE_VAL, 3);
        const auto matrix_of = [](auto& number) {
            return offload::Matrix{reinterpret_cast<std::byte*>(&number), 1};
        };
        offload::Copier(threads, Precision::c128).add(matrix_of(product), 2, matrix_of(c), {1, 1});
        QCOMPARE(c, std::complex<double>(HUGE_VAL, 8));
    }

    void a_want_of_host_memory_is_no_failure_of_a_device() {
        struct Starved final : kernels::Processor {
            void set_threads(int /*threads*/) override {}
            void prepare(const kernels::Gemm& /*call*/) override {}
            Precision computes_in(Precision precision) const override { return precision; }
            void gemm(const kernels::Gemm& /*call*/, const kernels::HostOperands& /*operands*/) override {
                throw std::bad_alloc();
            }
        };
        const auto open = [](const auto& /*wanted*/) {
            std::vector<kernels::Device> devices;
            devices.push_back({.info = {.id = "cpu"}, .processor = std::make_unique<Starved>()});
            return devices;
        };
        const auto board = std::make_unique<offload::Board>();
        offload::Offloader offloader(*board, open, offload::Offloader::Cpu::opened);
        double number = 1;
        const offload::Matrix matrix{reinterpret_cast<std::byte*>(&number), 1};
        const offload::Call call{.shape = {1, 1, 1}, .a = matrix, .b = matrix, .c = matrix};
        QCOMPARE(offloader.perform({.shares = {1}}, call).fate, Fate::no_memory);
        QVERIFY(board->no_memory.said && !board->failure.said);
    }

    void large_copies_are_shared_among_threads() {
        Dice dice(3);
        execute::ThreadPool threads(std::vector<std::vector<Core>>(3));
        const offload::Copier copier(threads, Precision::c64);
        for (const auto& [rows, columns] : {std::pair{401, 399}, {9001, 17}, {17, 9001}, {370, 370}}) {
            const PlainMatrix values = random_matrix(dice, Precision::c64, rows, columns);
            for (const bool upper : {false, true}) {
                Held from(dice, Precision::c64, values);
                Held to(dice, Precision::c64, rows, columns);
                const offload::Area area{rows, columns,
                                         upper ? offload::Elements::upper : offload::Elements::lower};
                copier.copy(from.matrix(), to.matrix(), area);
                QVERIFY(copier.largest(to.matrix(), area) <= 1);
                QVERIFY(std::isnan(copier.largest(to.matrix(), {rows, columns})));
                copier.clear(to.matrix(),
                             {rows, columns, upper ? offload::Elements::below : offload::Elements::above});
                QCOMPARE(distance(to.values(), only(values, triangle(upper))), 0.0);
                QCOMPARE(to.numbers(), rows * columns);
            }
        }
    }
};

} // namespace splitpoint::testing

using splitpoint::testing::OperationsTest;
SPLITPOINT_SUITE(OperationsTest)
#include "operations_test.moc"
