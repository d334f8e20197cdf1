#include "tests/engine/library/api/devices.hpp"
#include "tests/support/suite.hpp"

#include <cblas.h>

#include <complex>
#include <thread>

namespace splitpoint::testing {

class ArgumentsTest : public QObject {
    Q_OBJECT

    using Four = std::array<double, 4>;

    static QString said(int status) { return QString("%1 %2").arg(status).arg(splitpoint_last_error()); }

private slots:
    void init() { QCOMPARE(use_cpu_alone(), 0); }

    void the_constants_are_those_of_cblas() {
        using Constants = std::vector<int>;
        QCOMPARE((Constants{SPLITPOINT_ROW_MAJOR, SPLITPOINT_COL_MAJOR, SPLITPOINT_NO_TRANS, SPLITPOINT_TRANS,
                            SPLITPOINT_CONJ_TRANS, SPLITPOINT_UPPER, SPLITPOINT_LOWER, SPLITPOINT_NON_UNIT,
                            SPLITPOINT_UNIT, SPLITPOINT_LEFT, SPLITPOINT_RIGHT}),
                 (Constants{CblasRowMajor, CblasColMajor, CblasNoTrans, CblasTrans, CblasConjTrans,
                            CblasUpper, CblasLower, CblasNonUnit, CblasUnit, CblasLeft, CblasRight}));
        QCOMPARE(splitpoint_version(), SPLITPOINT_VERSION);
    }

    void a_product_with_nothing_to_multiply_only_scales() {
        const Four nans{NAN, NAN, NAN, NAN};
        const auto multiply = [&](int k, double alpha, double beta, Four c) {
            const int status = splitpoint_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 2, k, alpha,
                                                nans.data(), 1, nullptr, k, beta, c.data(), 2);
            return status == 0 ? c : nans;
        };
        QCOMPARE(multiply(0, 1, 3, {1, 2, 3, 4}), (Four{3, 2, 9, 4}));
        QCOMPARE(multiply(2, 0, 1, {1, 2, 3, 4}), (Four{1, 2, 3, 4}));
        QCOMPARE(multiply(2, 0, 0, {NAN, 2, INFINITY, 4}), (Four{0, 2, 0, 4}));
        QCOMPARE(splitpoint_last_devices(), "");

        const std::complex<float> zero;
        const std::complex<float> turn(0, 1);
        std::complex<float> c(1, 2);
        QCOMPARE(splitpoint_cgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, &zero, nullptr, 1,
                                  nullptr, 1, &turn, &c, 1),
                 0);
        QCOMPARE(c, std::complex<float>(-2, 1));
    }

    void beta_of_0_ignores_what_c_holds() {
        const Four a{1, 2, 3, 4};
        Four c{NAN, NAN, NAN, NAN};
        QCOMPARE(splitpoint_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a.data(), 2,
                                  a.data(), 2, 0, c.data(), 2),
                 0);
        QCOMPARE(c, (Four{7, 10, 15, 22}));
        c.fill(NAN);
        QCOMPARE(
            splitpoint_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, 2, 2, 1, a.data(), 2, 0, c.data(), 2),
            0);
        QCOMPARE((Four{c[0], c[2], c[3]}), (Four{5, 11, 25}));
    }

    void the_other_routines_have_their_edges_too() {
        Four c{1, 2, 3, 4};
        QCOMPARE(
            splitpoint_dsyrk(CblasRowMajor, CblasUpper, CblasNoTrans, 2, 0, 1, nullptr, 1, 2, c.data(), 2),
            0);
        QCOMPARE(c, (Four{2, 4, 3, 8}));
        QCOMPARE(
            splitpoint_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, 2, 2, 0, nullptr, 2, 0, c.data(), 2),
            0);
        QCOMPARE(c, (Four{0, 4, 0, 0}));
        QCOMPARE(splitpoint_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasUnit, 2, 2, 0,
                                  nullptr, 2, c.data(), 2),
                 0);
        QCOMPARE(c, Four{});
        c.fill(NAN);
        QCOMPARE(splitpoint_dorgqr(CblasRowMajor, 2, 2, 0, c.data(), 2, nullptr), 0);
        QCOMPARE(c, (Four{1, 0, 0, 1}));

        // Without right-hand sides the matrix is still factored.
        c = {1, 2, 2, 8};
        std::array<int, 2> pivots{};
        QCOMPARE(splitpoint_dgesv(CblasRowMajor, 2, 0, c.data(), 2, pivots.data(), nullptr, 1), 0);
        QCOMPARE(c, (Four{2, 8, 0.5, -2}));
        QCOMPARE(pivots, (std::array{2, 2}));
        c = {1, 2, 2, 8};
        QCOMPARE(splitpoint_dposv(CblasRowMajor, 'U', 2, 0, c.data(), 2, nullptr, 1), 0);
        QCOMPARE(c, (Four{1, 2, 2, 2}));
    }

    void empty_matrices_need_no_memory() {
        constexpr int layout = CblasColMajor;
        for (const int status :
             {splitpoint_dgemm(layout, CblasNoTrans, CblasNoTrans, 0, 3, 3, 1, nullptr, 1, nullptr, 3, 0,
                               nullptr, 1),
              splitpoint_dgetrf(layout, 3, 0, nullptr, 3, nullptr),
              splitpoint_dgetrs(layout, 'N', 3, 0, nullptr, 3, nullptr, nullptr, 3),
              splitpoint_dgesv(layout, 0, 3, nullptr, 1, nullptr, nullptr, 1),
              splitpoint_dpotrf(layout, 'L', 0, nullptr, 1),
              splitpoint_dpotrs(layout, 'L', 0, 3, nullptr, 1, nullptr, 1),
              splitpoint_dposv(layout, 'L', 0, 0, nullptr, 1, nullptr, 1),
              splitpoint_dgeqrf(layout, 0, 3, nullptr, 1, nullptr),
              splitpoint_dorgqr(layout, 3, 0, 0, nullptr, 3, nullptr),
              splitpoint_dsyevd(layout, 'V', 'L', 0, nullptr, 1, nullptr),
              splitpoint_dgesdd(layout, 'S', 3, 0, nullptr, 3, nullptr, nullptr, 3, nullptr, 1)}) {
            QVERIFY2(status == 0, splitpoint_last_error());
        }
    }

    void a_bad_argument_is_named() {
        Four matrix{1, 2, 3, 4};
        double* const a = matrix.data();
        const std::array pivots{1, 3};
        constexpr int rows = CblasRowMajor;
        constexpr int plain = CblasNoTrans;
        QCOMPARE(said(splitpoint_dgemm(0, plain, plain, 1, 1, 1, 1, a, 1, a, 1, 0, a, 1)),
                 "-1 splitpoint_dgemm: layout (argument 1) is 0, and must be 101 or 102: row-major or "
                 "column-major");
        QCOMPARE(splitpoint_dgemm(rows, plain, 'T', 1, 1, 1, 1, a, 1, a, 1, 0, a, 1), -3);
        QCOMPARE(said(splitpoint_dgemm(rows, plain, plain, 1, 1, -1, 1, a, 1, a, 1, 0, a, 1)),
                 "-6 splitpoint_dgemm: k (argument 6) is -1, and must be at least 0");
        QCOMPARE(said(splitpoint_dgemm(rows, plain, CblasTrans, 1, 1, 2, 1, a, 2, a, 1, 0, a, 1)),
                 "-11 splitpoint_dgemm: ldb (argument 11) is 1, and must be at least 2");
        QCOMPARE(said(splitpoint_dgemm(rows, plain, plain, 1, 1, 1, 1, a, 1, a, 1, 0, nullptr, 1)),
                 "-13 splitpoint_dgemm: c (argument 13) is null");
        QCOMPARE(said(splitpoint_zgemm(rows, plain, plain, 1, 1, 1, nullptr, a, 1, a, 1, a, a, 1)),
                 "-7 splitpoint_zgemm: alpha (argument 7) is null");
        QCOMPARE(splitpoint_zsyrk(rows, CblasUpper, CblasConjTrans, 1, 1, a, a, 1, a, a, 1), -3);
        QCOMPARE(splitpoint_dtrsm(rows, CblasRight, CblasUpper, plain, CblasUnit, 1, 2, 1, a, 1, a, 2), -10);
        QCOMPARE(said(splitpoint_dgetrs(rows, 'N', 2, 1, a, 2, pivots.data(), a, 1)),
                 "-7 splitpoint_dgetrs: ipiv (argument 7) holds 3, and rows count from 1 to 2");
        QCOMPARE(said(splitpoint_dpotrf(rows, '\0', 2, a, 2)),
                 "-2 splitpoint_dpotrf: uplo (argument 2) must be one of the letters UL");
        QCOMPARE(said(splitpoint_dorgqr(rows, 1, 2, 1, a, 2, a)),
                 "-3 splitpoint_dorgqr: n (argument 3) is 2, and must be at most 1");
        QCOMPARE(splitpoint_dgesdd(rows, 'A', 2, 1, a, 1, a, a, 1, a, 1), -9);
        QCOMPARE(matrix, (Four{1, 2, 3, 4}));
    }

    void a_breakdown_gives_lapacks_info_and_changes_nothing() {
        for (const bool accelerated : {false, true}) {
            if (accelerated && first_accelerator().isEmpty()) {
                QSKIP("there is no GPU, and PoCL is not installed");
            }
            Four a{1, 2, 2, 4};
            Four b{5, 6, 7, 8};
            std::array<int, 2> pivots{};
            QCOMPARE(said(splitpoint_dgesv(CblasRowMajor, 2, 2, a.data(), 2, pivots.data(), b.data(), 2)),
                     "2 splitpoint_dgesv: the matrix is singular: pivot 2 is exactly 0");
            QCOMPARE(said(splitpoint_dposv(CblasColMajor, 'L', 2, 2, a.data(), 2, b.data(), 2)),
                     "2 splitpoint_dposv: the leading minor of order 2 is not positive definite");
            QCOMPARE(splitpoint_last_devices(), "cpu");
            QCOMPARE(QString(splitpoint_last_reason()).startsWith("in place of"), accelerated);
            QCOMPARE(a, (Four{1, 2, 2, 4}));
            QCOMPARE(b, (Four{5, 6, 7, 8}));
            QCOMPARE(pivots, (std::array{0, 0}));
        }
    }

    void a_spectrum_of_nan_is_an_error() {
        Four a{1, NAN, NAN, 4};
        Four values{};
        QCOMPARE(said(splitpoint_dsyevd(CblasRowMajor, 'V', 'L', 2, a.data(), 2, values.data())),
                 "-5 splitpoint_dsyevd: a (argument 5) holds NaN or infinity");
        QCOMPARE(
            splitpoint_dgesdd(CblasRowMajor, 'N', 2, 2, a.data(), 2, values.data(), nullptr, 1, nullptr, 1),
            -5);
        QCOMPARE(values, Four{});
    }

    void each_thread_has_its_own_error() {
        QCOMPARE(splitpoint_dpotrf(CblasRowMajor, 'U', -1, nullptr, 1), -3);
        QString others;
        std::jthread([&] {
            others = splitpoint_last_error();
            splitpoint_free(&others);
        }).join();
        QCOMPARE(others, "");
        QVERIFY(QString(splitpoint_last_error()).startsWith("splitpoint_dpotrf"));
    }
};

SPLITPOINT_SUITE(ArgumentsTest)

} // namespace splitpoint::testing

#include "arguments_test.moc"
