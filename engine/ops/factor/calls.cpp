#include "engine/ops/factor/calls.hpp"

namespace splitpoint::ops::factor {
namespace {

Access skipping(Access access, std::int64_t count, bool columns) {
    access.offset += columns ? count * access.stride : count;
    return access;
}

} // namespace

void Calls::add(kernels::DenseCall call, const Access& a, const Access& b, const Access& c) const {
    call.sizes.precision = precision_;
    call.sizes.conjugate_a = call.sizes.conjugate_a && is_complex(precision_);
    call.sizes.conjugate_b = call.sizes.conjugate_b && is_complex(precision_);
    graph_.add({.device = device_,
                .activity = is_processor_ ? Activity::cpu : Activity::compute,
                .lane = urgent_ ? schedule::Lane::urgent_compute : schedule::Lane::compute,
                .command = std::move(call),
                .a = a,
                .b = b,
                .c = c});
}

/// Products are row-major, where the same memory holds the transposes: Cᵀ = op(B)ᵀ op(A)ᵀ.
void Calls::multiply(Sizes sizes, Scalar alpha, const Multiplicand& a, const Multiplicand& b, Scalar beta,
                     const Access& c) const {
    if (sizes.m > 0 && sizes.n > 0) {
        add({.sizes = {.m = sizes.n,
                       .n = sizes.m,
                       .k = sizes.k,
                       .transpose_a = b.op != Op::none,
                       .transpose_b = a.op != Op::none,
                       .alpha = alpha,
                       .beta = beta,
                       .conjugate_a = b.op == Op::conjugate,
                       .conjugate_b = a.op == Op::conjugate}},
            b.access, a.access, c);
    }
}

void Calls::solve(const Triangle& triangle, Sizes sizes, const Access& a, const Access& c) const {
    add({.routine = kernels::Routine::solve,
         .sizes = {.m = sizes.m,
                   .n = sizes.n,
                   .transpose_a = triangle.op != Op::none,
                   .alpha = triangle.alpha,
                   .conjugate_a = triangle.op == Op::conjugate},
         .form = triangle.form},
        a, {}, c);
}

void Calls::update(const RankUpdate& update, Sizes sizes, const Access& a, const Access& c,
                   bool as_rectangle) const {
    const std::int64_t square = as_rectangle ? 0 : sizes.n;
    if (square > 0) {
        add({.routine = kernels::Routine::symmetric,
             .sizes = {.m = square,
                       .n = square,
                       .k = sizes.k,
                       .transpose_a = update.transposed,
                       .alpha = update.alpha,
                       .beta = update.beta},
             .form = {.upper = update.upper, .hermitian = update.hermitian}},
            a, {}, c);
    }
    const Op adjoint = update.hermitian ? Op::conjugate : Op::transpose;
    const Op left = update.transposed ? adjoint : Op::none;
    const Op right = update.transposed ? Op::none : adjoint;
    const Access later = skipping(a, square, update.transposed);
    const Access rest = skipping(c, square, update.upper);
    if (update.upper) {
        multiply({sizes.n, sizes.m - square, sizes.k}, update.alpha, {a, left}, {later, right}, update.beta,
                 rest);
    } else {
        multiply({sizes.m - square, sizes.n, sizes.k}, update.alpha, {later, left}, {a, right}, update.beta,
                 rest);
    }
}

} // namespace splitpoint::ops::factor
