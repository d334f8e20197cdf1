#include "tests/engine/library/api/devices.hpp"
#include "tests/engine/library/api/operand.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/gpu/reference.hpp"
#include "tests/support/suite.hpp"

namespace splitpoint::testing {
namespace {

using kernels::of_type;

/// alpha a b + beta c, by the serial reference.
PlainMatrix product(PlainMatrix a, PlainMatrix b, Number alpha, Number beta, PlainMatrix c) {
    const auto transposed = [](PlainMatrix& matrix) {
        return kernels::HostMatrix{reinterpret_cast<std::byte*>(&matrix(0, 0)), matrix.rows};
    };
    reference_gemm({.precision = kernels::Precision::c128,
                    .m = c.columns,
                    .n = c.rows,
                    .k = a.columns,
                    .alpha = {alpha.real(), alpha.imag()},
                    .beta = {beta.real(), beta.imag()}},
                   {transposed(b), transposed(a), transposed(c)});
    return c;
}

PlainMatrix operator*(const PlainMatrix& a, const PlainMatrix& b) {
    return product(a, b, 1, 0, {a.rows, b.columns});
}

PlainMatrix matrix_of(std::int64_t rows, std::int64_t columns,
                      const std::function<Number(std::int64_t, std::int64_t)>& element) {
    PlainMatrix matrix(rows, columns);
    for (std::int64_t index = 0; index < rows * columns; ++index) {
        matrix(index % rows, index / rows) = element(index % rows, index / rows);
    }
    return matrix;
}

PlainMatrix corner(const PlainMatrix& matrix, std::int64_t rows, std::int64_t columns) {
    return matrix_of(rows, columns, [&](auto row, auto column) { return matrix(row, column); });
}

/// After CBLAS's transposition `op`.
PlainMatrix after(int op, const PlainMatrix& matrix) {
    return op == SPLITPOINT_NO_TRANS ? matrix : matrix.transposed(op == SPLITPOINT_CONJ_TRANS);
}

/// Calls every routine of one type in one layout, and checks what defines its result.
template <class T>
class Routines {
public:
    Routines(int layout, QString devices) : layout_(layout), devices_(std::move(devices)), dice_(layout) {}

    void check_all(bool spectra) {
        for (const int op : {SPLITPOINT_NO_TRANS, SPLITPOINT_TRANS, SPLITPOINT_CONJ_TRANS}) {
            gemm(op, op == SPLITPOINT_CONJ_TRANS ? SPLITPOINT_NO_TRANS : op + 1);
            trsm(op, dice_.flip(), dice_.flip(), dice_.flip());
            lu("NTC"[op - SPLITPOINT_NO_TRANS], op);
        }
        for (const bool upper : {false, true}) {
            syrk(upper, upper ? SPLITPOINT_TRANS : SPLITPOINT_NO_TRANS);
            cholesky(upper);
        }
        qr();
        if (spectra) {
            eigh(false);
            eigh(true);
            for (const char job : {'A', 'S', 'O'}) {
                svd(job, m, n);
                svd(job, n, m);
            }
        }
    }

private:
    using Real = kernels::RealOf<T>;
    static constexpr int m = 45;
    static constexpr int n = 34;
    static constexpr int k = 19;

    static auto passed(const T& scalar) {
        if constexpr (kernels::is_real_number<T>) {
            return scalar;
        } else {
            return &scalar;
        }
    }

    PlainMatrix random(int rows, int columns, double on_diagonal = 0) {
        return matrix_of(rows, columns, [&](auto row, auto column) {
            const Number number{dice_.fraction() - 0.5 + (row == column ? on_diagonal : 0),
                                dice_.fraction() - 0.5};
            return Number(number_as<T>(number));
        });
    }

    PlainMatrix definite() {
        const PlainMatrix root = random(m, m);
        return product(root, root.transposed(true), 1, 4, PlainMatrix::identity(m));
    }

    void made(int status) const {
        QVERIFY2(status == 0, splitpoint_last_error());
        QVERIFY2(QString(splitpoint_last_devices()).contains(devices_), splitpoint_last_reason());
    }

    void same(const char* what, const PlainMatrix& found, const PlainMatrix& wanted) const {
        double error = 0;
        double size = 0;
        for (std::int64_t index = 0; index < wanted.rows * wanted.columns; ++index) {
            const auto [column, row] = std::div(index, wanted.rows);
            error += std::norm(found(row, column) - wanted(row, column));
            size += std::norm(wanted(row, column));
        }
        QVERIFY2(std::sqrt(error / size) < 300 * std::numeric_limits<Real>::epsilon(),
                 qPrintable(QString("%1%2 in layout %3 is off by %4")
                                .arg(of_type<T>('s', 'd', 'c', 'z'))
                                .arg(what)
                                .arg(layout_)
                                .arg(std::sqrt(error / size))));
    }

    void gemm(int op_a, int op_b) {
        const PlainMatrix a = random(m, k);
        const PlainMatrix b = random(k, n);
        const PlainMatrix c = random(m, n);
        Operand<T> left(layout_, after(op_a, a));
        Operand<T> right(layout_, after(op_b, b));
        Operand<T> sum(layout_, c);
        made(of_type<T>(splitpoint_sgemm, splitpoint_dgemm, splitpoint_cgemm, splitpoint_zgemm)(
            layout_, op_a, op_b, m, n, k, passed(alpha_), left.data(), left.stride(), right.data(),
            right.stride(), passed(beta_), sum.data(), sum.stride()));
        same("gemm", sum.read(), product(a, b, alpha_, beta_, c));
    }

    void syrk(bool upper, int op) {
        const PlainMatrix a = random(m, k);
        const PlainMatrix c = random(m, m);
        Operand<T> factor(layout_, after(op, a));
        Operand<T> sum(layout_, c, triangle(upper));
        made(of_type<T>(splitpoint_ssyrk, splitpoint_dsyrk, splitpoint_csyrk, splitpoint_zsyrk)(
            layout_, upper ? SPLITPOINT_UPPER : SPLITPOINT_LOWER, op, m, k, passed(alpha_), factor.data(),
            factor.stride(), passed(beta_), sum.data(), sum.stride()));
        const Operand<T> wanted(layout_, product(a, a.transposed(false), alpha_, beta_, c));
        same("syrk", sum.read(triangle(upper)), wanted.read(triangle(upper)));
    }

    void trsm(int op, bool on_right, bool upper, bool unit) {
        const int order = on_right ? n : m;
        const PlainMatrix b = random(m, n);
        Operand<T> stored(
            layout_, product(random(order, order, 8), PlainMatrix::identity(order), 0.125, 0, {order, order}),
            triangle(upper));
        Operand<T> x(layout_, b);
        made(of_type<T>(splitpoint_strsm, splitpoint_dtrsm, splitpoint_ctrsm, splitpoint_ztrsm)(
            layout_, on_right ? SPLITPOINT_RIGHT : SPLITPOINT_LEFT,
            upper ? SPLITPOINT_UPPER : SPLITPOINT_LOWER, op, unit ? SPLITPOINT_UNIT : SPLITPOINT_NON_UNIT, m,
            n, passed(alpha_), stored.data(), stored.stride(), x.data(), x.stride()));
        PlainMatrix a = after(op, stored.read(triangle(upper)));
        for (int index = 0; unit && index < order; ++index) {
            a(index, index) = 1;
        }
        same("trsm", on_right ? x.read() * a : a * x.read(),
             product(b, PlainMatrix::identity(n), alpha_, 0, b));
    }

    void lu(char letter, int op) {
        const auto getrf =
            of_type<T>(splitpoint_sgetrf, splitpoint_dgetrf, splitpoint_cgetrf, splitpoint_zgetrf);
        std::vector<int> pivots(m);
        PlainMatrix tall = random(m, n);
        Operand<T> both(layout_, tall);
        made(getrf(layout_, m, n, both.data(), both.stride(), pivots.data()));
        PlainMatrix lower = both.read(triangle(false));
        for (int row = 0; row < n; ++row) {
            QVERIFY(pivots[row] > row && pivots[row] <= m);
            tall.swap_rows(row, pivots[row] - 1);
            lower(row, row) = 1;
        }
        same("getrf", lower * corner(both.read(triangle(true)), n, n), tall);

        PlainMatrix a = random(m, m, 8);
        a.swap_rows(0, m - 1);
        const PlainMatrix b = random(m, k);
        Operand<T> factors(layout_, a);
        Operand<T> x(layout_, b);
        made(of_type<T>(splitpoint_sgesv, splitpoint_dgesv, splitpoint_cgesv, splitpoint_zgesv)(
            layout_, m, k, factors.data(), factors.stride(), pivots.data(), x.data(), x.stride()));
        same("gesv", a * x.read(), b);
        Operand<T> y(layout_, b);
        made(of_type<T>(splitpoint_sgetrs, splitpoint_dgetrs, splitpoint_cgetrs, splitpoint_zgetrs)(
            layout_, letter, m, k, factors.data(), factors.stride(), pivots.data(), y.data(), y.stride()));
        same("getrs", after(op, a) * y.read(), b);
    }

    void cholesky(bool upper) {
        const char uplo = upper ? 'U' : 'l';
        const PlainMatrix a = definite();
        const PlainMatrix b = random(m, k);
        Operand<T> factor(layout_, a, triangle(upper));
        Operand<T> again = factor;
        made(of_type<T>(splitpoint_spotrf, splitpoint_dpotrf, splitpoint_cpotrf,
                        splitpoint_zpotrf)(layout_, uplo, m, factor.data(), factor.stride()));
        const PlainMatrix root = factor.read(triangle(upper));
        same("potrf", upper ? root.transposed(true) * root : root * root.transposed(true), a);
        Operand<T> x(layout_, b);
        made(of_type<T>(splitpoint_spotrs, splitpoint_dpotrs, splitpoint_cpotrs, splitpoint_zpotrs)(
            layout_, uplo, m, k, factor.data(), factor.stride(), x.data(), x.stride()));
        same("potrs", a * x.read(), b);
        Operand<T> y(layout_, b);
        made(of_type<T>(splitpoint_sposv, splitpoint_dposv, splitpoint_cposv, splitpoint_zposv)(
            layout_, uplo, m, k, again.data(), again.stride(), y.data(), y.stride()));
        same("posv", a * y.read(), b);
        same("posv's factor", again.read(triangle(upper)), root);
    }

    void qr() {
        const PlainMatrix a = random(m, n);
        Operand<T> stored(layout_, a);
        std::vector<T> taus(n);
        made(of_type<T>(splitpoint_sgeqrf, splitpoint_dgeqrf, splitpoint_cgeqrf,
                        splitpoint_zgeqrf)(layout_, m, n, stored.data(), stored.stride(), taus.data()));
        const PlainMatrix r = corner(stored.read(triangle(true)), n, n);
        made(of_type<T>(splitpoint_sorgqr, splitpoint_dorgqr, splitpoint_cungqr,
                        splitpoint_zungqr)(layout_, m, n, n, stored.data(), stored.stride(), taus.data()));
        const PlainMatrix q = stored.read();
        same("geqrf", q * r, a);
        same("orgqr", q.transposed(true) * q, PlainMatrix::identity(n));
    }

    static PlainMatrix diagonal(const std::vector<Real>& values) {
        return matrix_of(std::ssize(values), std::ssize(values),
                         [&](auto row, auto column) { return row == column ? values[row] : 0; });
    }

    void eigh(bool upper) {
        const auto syevd =
            of_type<T>(splitpoint_ssyevd, splitpoint_dsyevd, splitpoint_cheevd, splitpoint_zheevd);
        const PlainMatrix a = definite();
        std::vector<Real> values(m);
        std::vector<Real> alone(m);
        Operand<T> vectors(layout_, a);
        Operand<T> half(layout_, a, triangle(upper));
        made(syevd(layout_, 'V', upper ? 'U' : 'L', m, vectors.data(), vectors.stride(), values.data()));
        made(syevd(layout_, 'N', upper ? 'U' : 'L', m, half.data(), half.stride(), alone.data()));
        QVERIFY(std::ranges::is_sorted(values));
        same("syevd", vectors.read() * diagonal(values) * vectors.read().transposed(true), a);
        same("syevd without vectors", diagonal(alone), diagonal(values));
    }

    void svd(char job, int rows, int columns) {
        const auto gesdd =
            of_type<T>(splitpoint_sgesdd, splitpoint_dgesdd, splitpoint_cgesdd, splitpoint_zgesdd);
        const PlainMatrix a = random(rows, columns);
        std::vector<Real> values(n);
        std::vector<Real> alone(n);
        Operand<T> stored(layout_, a);
        Operand<T> again = stored;
        Operand<T> left(layout_, {rows, job == 'A' ? rows : n});
        Operand<T> right(layout_, {job == 'A' ? columns : n, columns});
        made(gesdd(layout_, job, rows, columns, stored.data(), stored.stride(), values.data(), left.data(),
                   left.stride(), right.data(), right.stride()));
        made(gesdd(layout_, 'N', rows, columns, again.data(), again.stride(), alone.data(), nullptr, 1,
                   nullptr, 1));
        const PlainMatrix u = (job == 'O' && rows >= columns ? stored : left).read();
        const PlainMatrix vt = (job == 'O' && rows < columns ? stored : right).read();
        QVERIFY(std::ranges::is_sorted(values, std::greater{}));
        same("gesdd", corner(u, rows, n) * diagonal(values) * corner(vt, n, columns), a);
        same("gesdd's U", u.transposed(true) * u, PlainMatrix::identity(u.columns));
        same("gesdd's V", vt * vt.transposed(true), PlainMatrix::identity(vt.rows));
        same("gesdd without vectors", diagonal(alone), diagonal(values));
    }

    int layout_;
    QString devices_;
    Dice dice_;
    T alpha_ = number_as<T>({0.5, -1});
    T beta_ = number_as<T>({-2, 0.25});
};

template <class... T>
void check_routines(const QString& devices, bool spectra) {
    for (const int layout : {SPLITPOINT_ROW_MAJOR, SPLITPOINT_COL_MAJOR}) {
        (Routines<T>(layout, devices).check_all(spectra), ...);
    }
}

void check_every_type(const QString& devices, bool spectra) {
    check_routines<float, double, std::complex<float>, std::complex<double>>(devices, spectra);
}

} // namespace

class RoutinesTest : public QObject {
    Q_OBJECT

private slots:
    void on_the_cpu_alone() {
        QCOMPARE(use_cpu_alone(), 0);
        check_every_type("cpu", true);
    }

    /// In one type, as PoCL takes long to compile the kernels of each.
    void on_opencl() {
        for (const double share : {0.5, 1.0}) {
            if (split_with("opencl:0", share) != 0) {
                QSKIP(splitpoint_last_error());
            }
            check_routines<double>(share < 1 ? "" : "opencl:0", false);
        }
    }

    void on_cuda() {
        for (const double share : {0.5, 1.0}) {
            if (split_with("cuda:0", share) != 0) {
                QSKIP(splitpoint_last_error());
            }
            check_every_type(share < 1 ? "" : "cuda:0", share == 1);
        }
    }
};

SPLITPOINT_SUITE(RoutinesTest)

} // namespace splitpoint::testing

#include "routines_test.moc"
