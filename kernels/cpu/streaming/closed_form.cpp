#include "kernels/cpu/streaming/closed_form.hpp"

#include <cblas.h>

#include <algorithm>
#include <array>
#include <complex>

// OpenBLAS contains LAPACK, and has no header for it. Each character argument has its length at the end.
extern "C" {
void dgeev_(const char* left, const char* right, const blasint* n, double* a, const blasint* lda,
            double* real, double* imaginary, double* vl, const blasint* ldvl, double* vr, const blasint* ldvr,
            double* work, const blasint* work_length, blasint* info, std::size_t, std::size_t);
void dgesvx_(const char* factor, const char* transpose, const blasint* n, const blasint* right_sides,
             double* a, const blasint* lda, double* lu, const blasint* ldlu, blasint* pivots,
             char* equilibrated, double* row_scales, double* column_scales, double* b, const blasint* ldb,
             double* x, const blasint* ldx, double* inverse_condition, double* forward_error,
             double* backward_error, double* work, blasint* integer_work, blasint* info, std::size_t,
             std::size_t, std::size_t);
}

namespace splitpoint::kernels::cpu::streaming {
namespace {

/// A^steps x as V Λ^steps V⁻¹ x, in real arithmetic: a complex pair of eigenvectors is two columns of V, its
/// real and its imaginary part. Matrices are stored by columns.
struct Eigensystem {
    using Vector = std::array<double, largest_small_order>;
    using Matrix = std::array<double, largest_small_order * largest_small_order>;

    /// Finds the eigenvectors of `matrix`, and `x` in their terms. Returns their condition number.
    double decompose() {
        const blasint one = 1;
        const auto work_length = static_cast<blasint>(work.size());
        blasint info = 0;
        dgeev_("N", "V", &order, matrix.data(), &order, real.data(), imaginary.data(), nullptr, &one,
               vectors.data(), &order, work.data(), &work_length, &info, 1, 1);
        double inverse_condition = 0;
        if (info == 0) {
            char equilibrated = 'N';
            double forward_error = 0;
            double backward_error = 0;
            dgesvx_("N", "N", &order, &one, vectors.data(), &order, matrix.data(), &order, pivots.data(),
                    &equilibrated, unused_scales.data(), unused_scales.data(), x.data(), &order,
                    weights.data(), &order, &inverse_condition, &forward_error, &backward_error, work.data(),
                    integer_work.data(), &info, 1, 1, 1);
        }
        return info == 0 || info > order ? 1 / inverse_condition : INFINITY;
    }

    void advance(double steps) {
        for (blasint index = 0; index < order; ++index) {
            if (imaginary[index] == 0) {
                weights[index] *= std::pow(real[index], steps);
                continue;
            }
            const std::complex<double> value(real[index], imaginary[index]);
            const auto weight = std::polar(std::pow(std::abs(value), steps), std::arg(value) * steps) *
                                std::complex(weights[index], -weights[index + 1]);
            weights[index] = weight.real();
            weights[++index] = -weight.imag();
        }
        for (blasint row = 0; row < order; ++row) {
            x[row] = 0;
            for (blasint column = 0; column < order; ++column) {
                x[row] += vectors[column * order + row] * weights[column];
            }
        }
    }

    blasint order;
    Matrix matrix, vectors;
    Vector x, real, imaginary, weights, unused_scales;
    std::array<double, 64 * largest_small_order> work;
    std::array<blasint, largest_small_order> pivots, integer_work;
};

template <class T>
std::optional<IllConditioned> closed_form_as(const StreamCall& call, const StreamOperands& operands) {
    const std::int64_t order = call.order;
    Eigensystem system{static_cast<blasint>(order)};
    for (std::int64_t unit = 0; unit < call.count; ++unit) {
        const T* matrix = reinterpret_cast<const T*>(operands.a) + unit * order * order;
        for (std::int64_t at = 0; at < order * order; ++at) {
            system.matrix[at % order * order + at / order] = matrix[at];
        }
        std::copy_n(reinterpret_cast<const T*>(operands.b) + unit * order, order, system.x.data());
        if (const double condition = system.decompose(); condition > worst_eigenvector_condition) {
            return IllConditioned{unit, condition};
        }
        system.advance(static_cast<double>(call.steps));
        std::copy_n(system.x.data(), order, reinterpret_cast<T*>(operands.c) + unit * order);
    }
    return std::nullopt;
}

} // namespace

std::optional<IllConditioned> run_closed_form(const StreamCall& call, const StreamOperands& operands) {
    return call.precision == Precision::f64 ? closed_form_as<double>(call, operands)
                                            : closed_form_as<float>(call, operands);
}

} // namespace splitpoint::kernels::cpu::streaming
