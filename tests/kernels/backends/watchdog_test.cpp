#include "kernels/api/watchdog.hpp"

#include "kernels/loader/backends.hpp"
#include "tests/kernels/backends/problem.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint::kernels;

class WatchdogTest : public QObject {
    Q_OBJECT

    using Numbers = std::vector<std::int64_t>;

    /// One that allows so many operations in a launch.
    static Watchdog allowing(double flops) { return {1, 1000, {flops / 5e8, flops / 5e8}}; }

    /// What `read` gives for each piece, in a row.
    template <class Call>
    static Numbers pieces_of(const Watchdog& watchdog, const Call& call, auto read) {
        Numbers all;
        watchdog.cut(call, {{nullptr, 1, 1000}, {nullptr, 2, 1000}, {nullptr, 3, 1000}},
                     [&](const Call& piece, const DeviceOperands& operands) {
                         std::ranges::copy(read(piece, operands), std::back_inserter(all));
                     });
        return all;
    }

    static Numbers sides(const Gemm& piece, const DeviceOperands& /*operands*/) {
        return {piece.m, piece.n, piece.k};
    }

private slots:
    void only_what_is_too_long_is_cut() {
        const Gemm huge{Precision::f64, 1 << 20, 1 << 20, 1 << 20};
        QCOMPARE(pieces_of(Watchdog(), huge, sides), (Numbers{1 << 20, 1 << 20, 1 << 20}));
        // An RTX 2060, which needs 0.7 s for N = 4096 in f64.
        const Watchdog geforce(30, 1680, {.f32 = 128, .f64 = 4});
        QVERIFY(geforce.allows({Precision::f32, 8192, 8192, 8192}));
        QCOMPARE(pieces_of(geforce, Gemm{Precision::f64, 4096, 4096, 4096}, sides),
                 (Numbers{2048, 4096, 4096, 2048, 4096, 4096}));
    }

    void the_pieces_make_up_the_product() {
        const Device cpu = Backends().open("cpu");
        const Watchdog watchdog = allowing(1.1e6);
        for (const Precision precision : {Precision::f64, Precision::f32, Precision::f16, Precision::bf16}) {
            for (const int turns : {0, 1, 2, 3}) {
                splitpoint::testing::Problem problem(
                    {precision, 150, 201, 270, turns % 2 == 1, turns >= 2, -1.5, 0.25 * turns}, 3);
                const auto place = [](auto& matrix) {
                    return DeviceMatrix{nullptr, matrix.offset, matrix.stride};
                };
                const auto host = [&](auto& matrix, const DeviceMatrix& part) {
                    return HostMatrix{matrix.bytes.data() + part.offset * element_bytes(precision),
                                      part.stride};
                };
                watchdog.cut(problem.call, {place(problem.a), place(problem.b), place(problem.c)},
                             [&](const Gemm& piece, const DeviceOperands& parts) {
                                 QVERIFY(element_bytes(precision) > 2
                                             ? watchdog.allows(piece)
                                             : piece.k == 270 && piece.m <= 64 && piece.n <= 64);
                                 cpu.processor->prepare(piece);
                                 cpu.processor->gemm(piece,
                                                     {host(problem.a, parts.a), host(problem.b, parts.b),
                                                      host(problem.c, parts.c)});
                             });
                QVERIFY(problem.error_over_tolerance() <= 1);
                QVERIFY(problem.c.padding_is_intact());
            }
        }
    }

    void a_batch_is_cut_into_runs() {
        const DenseCall call{
            .sizes = {Precision::f64, 64, 64, 10}, .batch = 5, .batch_strides = {10, 0, 100}};
        const auto read = [](const DenseCall& piece, const DeviceOperands& parts) {
            return Numbers{piece.batch, parts.a.offset, parts.b.offset, parts.c.offset};
        };
        QCOMPARE(pieces_of(allowing(3e5), call, read), (Numbers{3, 1, 2, 3, 2, 31, 2, 303}));
    }

    void a_solve_is_cut_between_its_right_hand_sides() {
        const auto read = [](const DenseCall& piece, const DeviceOperands& parts) {
            return Numbers{piece.sizes.m, piece.sizes.n, parts.c.offset};
        };
        const Watchdog watchdog = allowing(1.2e6);
        QCOMPARE(pieces_of(watchdog, DenseCall{Routine::solve, {Precision::f64, 100, 256}}, read),
                 (Numbers{100, 128, 3, 100, 128, 128'003}));
        const DenseCall from_right{
            .routine = Routine::solve, .sizes = {Precision::f64, 256, 100}, .form = {.on_right = true}};
        QCOMPARE(pieces_of(watchdog, from_right, read), (Numbers{128, 100, 3, 128, 100, 131}));
    }

    void a_symmetric_product_is_cut_between_its_terms() {
        const auto read = [](const DenseCall& piece, const DeviceOperands& parts) {
            return Numbers{piece.sizes.k, parts.a.offset, piece.sizes.beta == 1};
        };
        const DenseCall call{Routine::symmetric, {Precision::f64, 64, 64, 100, true}};
        QCOMPARE(pieces_of(allowing(3e5), call, read), (Numbers{50, 1, 0, 50, 51, 1}));
    }

    void chains_are_cut_by_steps_or_by_matrices() {
        const auto read = [](const StreamCall& piece, const DeviceOperands& parts) {
            return Numbers{piece.count, piece.steps, parts.a.offset, parts.b.offset, parts.c.offset};
        };
        StreamCall call{.operation = Operation::stepping, .count = 1000, .order = 10, .steps = 15};
        QCOMPARE(pieces_of(allowing(2e6), call, read), (Numbers{1000, 8, 1, 2, 3, 1000, 7, 1, 3, 3}));
        call.operation = Operation::squaring;
        QCOMPARE(pieces_of(allowing(5e6), call, read),
                 (Numbers{500, 15, 1, 2, 3, 500, 15, 50'001, 5002, 5003}));
    }
};

SPLITPOINT_SUITE(WatchdogTest)
#include "watchdog_test.moc"
