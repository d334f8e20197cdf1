#include "kernels/cpu/dense/lapack.hpp"

#include "kernels/api/error.hpp"
#include "kernels/cpu/blas_threads.hpp"
#include "kernels/cpu/dense/operands.hpp"

#include <cblas.h>
#include <f77blas.h>

#include <algorithm>
#include <limits>

// OpenBLAS has these from LAPACK's Fortran, and no header for them. Fortran takes the length of each letter
// after the other arguments.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define SPLITPOINT_LAPACK(Real, real, complex)                                                               \
    void real##geqrf_(blasint*, blasint*, Real*, blasint*, Real*, Real*, blasint*, blasint*);                \
    void complex##geqrf_(blasint*, blasint*, Real*, blasint*, Real*, Real*, blasint*, blasint*);             \
    void real##syevd_(char*, char*, blasint*, Real*, blasint*, Real*, Real*, blasint*, blasint*, blasint*,   \
                      blasint*, std::size_t, std::size_t);                                                   \
    void complex##heevd_(char*, char*, blasint*, Real*, blasint*, Real*, Real*, blasint*, Real*, blasint*,   \
                         blasint*, blasint*, blasint*, std::size_t, std::size_t);                            \
    void real##gesdd_(char*, blasint*, blasint*, Real*, blasint*, Real*, Real*, blasint*, Real*, blasint*,   \
                      Real*, blasint*, blasint*, blasint*, std::size_t);                                     \
    void complex##gesdd_(char*, blasint*, blasint*, Real*, blasint*, Real*, Real*, blasint*, Real*,          \
                         blasint*, Real*, blasint*, Real*, blasint*, blasint*, std::size_t);
// NOLINTEND(bugprone-macro-parentheses)
extern "C" {
SPLITPOINT_LAPACK(float, s, c)
SPLITPOINT_LAPACK(double, d, z)
}
#undef SPLITPOINT_LAPACK

namespace splitpoint::kernels::cpu::dense {
namespace {

static_assert(sizeof(blasint) == sizeof(std::int32_t), "records hold LAPACK's own integers");

template <class T, class Unit>
T* room_for(std::int64_t count, std::vector<Unit>& memory) {
    memory.resize(std::max(memory.size(), count * sizeof(T) / sizeof(Unit) + 1));
    return reinterpret_cast<T*>(memory.data());
}

template <class T>
blasint* status_in(const DenseCall& call, const DeviceOperands& operands) {
    return reinterpret_cast<blasint*>(first_of<T>(operands.b) + Spectrum{call.sizes.n}.status_at());
}

} // namespace

/// The matrix `c`, as the variables that Fortran wants.
template <class T>
struct Lapack::Subject {
    Subject(const DenseCall& call, const DeviceOperands& operands)
        : rows(narrow<blasint>(call.sizes.m)), columns(narrow<blasint>(call.sizes.n)),
          stride(narrow<blasint>(operands.c.stride)), data(parts_of<T>(operands.c)),
          triangle(call.form.upper ? 'U' : 'L') {}

    blasint rows;
    blasint columns;
    blasint stride;
    RealOf<T>* data;
    char triangle;
};

void Lapack::run(const DenseCall& call, const DeviceOperands& operands) {
    const BlasCall held;
    with_number_type(call.sizes.precision, [&]<class T>(T) { run_in<T>(call, operands); });
}

template <class T>
void Lapack::run_in(const DenseCall& call, const DeviceOperands& operands) {
    Subject<T> c(call, operands);
    if (call.routine == Routine::cholesky) {
        of_type<T>(spotrf_, dpotrf_, cpotrf_, zpotrf_)(&c.triangle, &c.columns, c.data, &c.stride,
                                                       first_of<blasint>(operands.b) + c.columns);
    } else if (call.routine == Routine::lu) {
        auto* const record = first_of<blasint>(operands.b);
        of_type<T>(sgetrf_, dgetrf_, cgetrf_, zgetrf_)(&c.rows, &c.columns, c.data, &c.stride, record,
                                                       record + c.columns);
    } else if (call.routine == Routine::swap_rows) {
        auto* const pivots = first_of<blasint>(operands.a);
        auto count = narrow<blasint>(call.sizes.k);
        blasint one = 1;
        if (std::all_of(pivots, pivots + count, [&](blasint row) { return row >= 1 && row <= c.rows; })) {
            of_type<T>(slaswp_, dlaswp_, claswp_, zlaswp_)(&c.columns, c.data, &c.stride, &one, &count,
                                                           pivots, &one);
        }
    } else if (call.routine == Routine::qr) {
        factor_qr<T>(call, operands);
    } else if (call.routine == Routine::eigh) {
        diagonalise<T>(call, operands);
    } else {
        decompose<T>(call, operands);
    }
}

template <class T>
void Lapack::with_work(auto routine) {
    using Real = RealOf<T>;
    std::array<Real, 2> wanted{};
    routine(wanted.data(), blasint{-1});
    // The length comes back as a floating-point number, which may have rounded it down.
    const auto length = narrow<blasint>(
        static_cast<std::int64_t>(wanted[0] * (1.0 + 2 * std::numeric_limits<Real>::epsilon())) + 1);
    routine(reinterpret_cast<Real*>(room_for<T>(length, work_)), length);
}

template <class T>
void Lapack::factor_qr(const DenseCall& call, const DeviceOperands& operands) {
    Subject<T> c(call, operands);
    with_work<T>([&](RealOf<T>* work, blasint length) {
        blasint status = 0;
        of_type<T>(sgeqrf_, dgeqrf_, cgeqrf_, zgeqrf_)(&c.rows, &c.columns, c.data, &c.stride,
                                                       parts_of<T>(operands.b), work, &length, &status);
        if (status != 0) {
            throw DeviceError("LAPACK's geqrf refused its argument " + std::to_string(-status));
        }
    });
}

template <class T>
void Lapack::diagonalise(const DenseCall& call, const DeviceOperands& operands) {
    Subject<T> c(call, operands);
    const std::int64_t n = call.sizes.n;
    char job = call.sizes.k > 0 ? 'V' : 'N';
    // The least lengths that LAPACK documents. It counts them in its own integers.
    auto reals = narrow<blasint>(call.sizes.k > 0 ? 1 + 6 * n + 2 * n * n : n);
    auto integers = narrow<blasint>(3 + 5 * n);
    auto* const integer_work = room_for<blasint>(integers, integer_work_);
    with_work<T>([&](RealOf<T>* work, blasint length) {
        const auto routine = of_type<T>(ssyevd_, dsyevd_, cheevd_, zheevd_);
        if constexpr (is_real_number<T>) {
            routine(&job, &c.triangle, &c.columns, c.data, &c.stride, parts_of<T>(operands.b), work, &length,
                    integer_work, &integers, status_in<T>(call, operands), 1, 1);
        } else {
            routine(&job, &c.triangle, &c.columns, c.data, &c.stride, parts_of<T>(operands.b), work, &length,
                    room_for<RealOf<T>>(reals, real_work_), &reals, integer_work, &integers,
                    status_in<T>(call, operands), 1, 1);
        }
    });
}

template <class T>
void Lapack::decompose(const DenseCall& call, const DeviceOperands& operands) {
    Subject<T> c(call, operands);
    const std::int64_t n = call.sizes.n;
    const bool has_vectors = call.sizes.k > 0;
    char job = !has_vectors ? 'N' : call.sizes.k == n ? 'S' : 'A';
    RealOf<T>* const left = has_vectors ? parts_of<T>(operands.a) : nullptr;
    auto left_stride = narrow<blasint>(has_vectors ? operands.a.stride : 1);
    auto* const right =
        reinterpret_cast<RealOf<T>*>(first_of<T>(operands.b) + Spectrum{n}.right_vectors_at());
    // No less than the real working memory that LAPACK documents, which it counts in its own integers.
    const auto reals =
        narrow<blasint>(7 * n + (has_vectors ? std::max(5 * n, 2 * (call.sizes.m + n)) * n : 0));
    auto* const integer_work = room_for<blasint>(8 * n, integer_work_);
    with_work<T>([&](RealOf<T>* work, blasint length) {
        const auto routine = of_type<T>(sgesdd_, dgesdd_, cgesdd_, zgesdd_);
        if constexpr (is_real_number<T>) {
            routine(&job, &c.rows, &c.columns, c.data, &c.stride, parts_of<T>(operands.b), left, &left_stride,
                    right, &c.columns, work, &length, integer_work, status_in<T>(call, operands), 1);
        } else {
            routine(&job, &c.rows, &c.columns, c.data, &c.stride, parts_of<T>(operands.b), left, &left_stride,
                    right, &c.columns, work, &length, room_for<RealOf<T>>(reals, real_work_), integer_work,
                    status_in<T>(call, operands), 1);
        }
    });
}

} // namespace splitpoint::kernels::cpu::dense
