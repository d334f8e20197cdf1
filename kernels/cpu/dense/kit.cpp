#include "kernels/cpu/dense/kit.hpp"

#include "kernels/api/error.hpp"
#include "kernels/cpu/blas.hpp"
#include "kernels/cpu/blas_threads.hpp"
#include "kernels/cpu/dense/lapack.hpp"
#include "kernels/cpu/dense/operands.hpp"
#include "kernels/cpu/dense/permute.hpp"

#include <cblas.h>

namespace splitpoint::kernels::cpu::dense {
namespace {

template <class T>
HostMatrix on_host(const DeviceMatrix& matrix) {
    return {reinterpret_cast<std::byte*>(first_of<T>(matrix)), matrix.stride};
}

/// The real routines take their factors by value, and the complex ones by address.
template <class T>
auto as_factor(const T& value) {
    if constexpr (is_real_number<T>) {
        return value;
    } else {
        return &value;
    }
}

template <class T>
void multiply_symmetric(const DenseCall& call, const DeviceOperands& operands) {
    const Gemm& sizes = call.sizes;
    const BlasCall held;
    const auto update = [&](auto routine, CBLAS_TRANSPOSE transposed, auto alpha, auto beta) {
        routine(CblasColMajor, call.form.upper ? CblasUpper : CblasLower,
                sizes.transpose_a ? transposed : CblasNoTrans, narrow<blasint>(sizes.n),
                narrow<blasint>(sizes.k), as_factor(alpha), first_of<T>(operands.a),
                narrow<blasint>(operands.a.stride), as_factor(beta), first_of<T>(operands.c),
                narrow<blasint>(operands.c.stride));
    };
    if (call.form.hermitian) {
        update(of_type<T>(cblas_ssyrk, cblas_dsyrk, cblas_cherk, cblas_zherk), CblasConjTrans,
               sizes.alpha.as<RealOf<T>>(), sizes.beta.as<RealOf<T>>());
    } else {
        update(of_type<T>(cblas_ssyrk, cblas_dsyrk, cblas_csyrk, cblas_zsyrk), CblasTrans,
               sizes.alpha.as<T>(), sizes.beta.as<T>());
    }
}

template <class T>
void solve_triangle(const DenseCall& call, const DeviceOperands& operands) {
    const Gemm& sizes = call.sizes;
    const auto alpha = sizes.alpha.as<T>();
    const BlasCall held;
    of_type<T>(cblas_strsm, cblas_dtrsm, cblas_ctrsm, cblas_ztrsm)(
        CblasColMajor, call.form.on_right ? CblasRight : CblasLeft, call.form.upper ? CblasUpper : CblasLower,
        sizes.conjugate_a   ? CblasConjTrans
        : sizes.transpose_a ? CblasTrans
                            : CblasNoTrans,
        call.form.unit_diagonal ? CblasUnit : CblasNonUnit, narrow<blasint>(sizes.m),
        narrow<blasint>(sizes.n), as_factor(alpha), first_of<T>(operands.a),
        narrow<blasint>(operands.a.stride), first_of<T>(operands.c), narrow<blasint>(operands.c.stride));
}

/// kernels/shared/dense/reflectors.cl has the reasons.
template <class T>
void unpack_reflectors(std::int64_t order, const DeviceOperands& operands) {
    for (std::int64_t column = 0; column < order; ++column) {
        const T tau = first_of<T>(operands.b)[column];
        const T* const stored = first_of<T>(operands.a) + column * operands.a.stride;
        T* const vector = first_of<T>(operands.c) + column * operands.c.stride;
        T* const diagonal = vector + order * operands.c.stride;
        std::fill_n(vector, order, T{});
        std::fill_n(diagonal, order, T{});
        diagonal[column] = 1;
        if (std::norm(tau) != 0) {
            vector[column] = 1;
            std::copy(stored + column + 1, stored + order, vector + column + 1);
            diagonal[column] = -tau / std::norm(tau);
        }
    }
}

class BlasDense final : public ProcessorDense {
public:
    void run(const DenseCall& call, const DeviceOperands& operands) override {
        with_number_type(call.sizes.precision, [&]<class T>(T) { run_in<T>(call, operands); });
    }

private:
    template <class T>
    void run_in(const DenseCall& call, const DeviceOperands& operands) {
        if (call.routine == Routine::multiply) {
            for (std::int64_t index = 0; index < call.batch; ++index) {
                const auto [a, b, c, scratch] = call.member(operands, index);
                blas_gemm(call.sizes, {on_host<T>(a), on_host<T>(b), on_host<T>(c)});
            }
        } else if (call.routine == Routine::permute) {
            permute(call.sizes.precision, call.axes, on_host<T>(operands.a).data,
                    on_host<T>(operands.c).data);
        } else if (call.routine == Routine::symmetric) {
            multiply_symmetric<T>(call, operands);
        } else if (call.routine == Routine::solve) {
            solve_triangle<T>(call, operands);
        } else if (call.routine == Routine::reflectors) {
            unpack_reflectors<T>(call.sizes.n, operands);
        } else {
            lapack_.run(call, operands);
        }
    }

    Lapack lapack_;
};

} // namespace

std::shared_ptr<ProcessorDense> make_kit(Processor& /*processor*/) {
    return std::make_shared<BlasDense>();
}

} // namespace splitpoint::kernels::cpu::dense
