#include "engine/core/plan/workloads/factorization.hpp"
#include "engine/library/operations/operations.hpp"
#include "engine/library/operations/refusal.hpp"
#include "engine/ops/factor/planner.hpp"
#include "engine/ops/factor/records.hpp"
#include "engine/ops/qr/planner.hpp"
#include "kernels/api/error.hpp"

namespace splitpoint::offload {
namespace {

using ops::factor::Blocking;
using ops::factor::Factorization;

/// Columns that join an accelerator at each step, as they are uploaded.
constexpr int usual_arrivals = 2;

/// What a factorization leaves beside its matrix.
struct Factored {
    Blocking blocking;
    Matrix records;

    const std::int32_t* integers() const { return reinterpret_cast<const std::int32_t*>(records.data); }
};

/// In place, in column-major matrices of the workspace.
Factored factor(Workshop& shop, Factorization factorization, Matrix matrix, Area area, Matrix sides = {},
                std::int64_t width = 0) {
    shop.require_ordinary(matrix, area);
    const Blocking blocking =
        Blocking::along_diagonal(area.rows, area.columns, shop.block_for(area.rows, area.columns));
    const std::int64_t record_bytes =
        ops::factor::Records::of(factorization, shop.precision, blocking).bytes(blocking);
    const Matrix records = shop.take(schedule::ceil_div(record_bytes, element_bytes(shop.precision)), 1);
    // So that a record which never arrives is not taken for the last call's.
    std::fill_n(records.data, record_bytes, std::byte{0xFF});
    const ops::factor::Factoring factoring{.factorization = factorization,
                                           .precision = shop.precision,
                                           .blocking = blocking,
                                           .host_stride = matrix.stride,
                                           .right_sides = width,
                                           .right_sides_stride = sides.stride,
                                           .arrivals = usual_arrivals};
    shop.run(std::bind_front(ops::factor::plan_factorization, factoring),
             {shop.store(matrix, area.rows, area.columns),
              {records.data, record_bytes},
              width > 0 ? shop.store(sides, area.rows, width) : kernels::HostBuffer()});
    return {blocking, records};
}

void require_no_breakdown(const Factored& factored, const char* meaning) {
    const std::int64_t info = lapack_info(factored.blocking, factored.integers());
    if (info < 0) {
        throw kernels::DeviceError("a device left a panel of a factorization without its record");
    }
    if (info > 0) {
        throw Refusal(Fate::doubtful, meaning, info);
    }
}

/// Where a pivot is no more than rounding, the caller's LAPACK might have found 0, and said so.
void require_clear_pivot(const Workshop& shop, double pivot, double scale, std::int64_t count) {
    if (pivot <= std::sqrt(static_cast<double>(count)) * shop.epsilon() * scale) {
        throw Refusal(Fate::doubtful, "the matrix is singular to working precision");
    }
}

void require_clear_lu(const Workshop& shop, Matrix factors, std::int64_t count) {
    double least = HUGE_VAL;
    double most = 0;
    for (const std::complex<double> pivot : shop.copier.diagonal(factors, count)) {
        least = std::min(least, std::abs(pivot));
        most = std::max(most, std::abs(pivot));
    }
    require_clear_pivot(shop, least, most, count);
}

/// Each pivot is what is left of its own element of A's diagonal, however the others are scaled.
void require_clear_cholesky(const Workshop& shop, Matrix a, Matrix factor, std::int64_t count) {
    const auto elements = shop.copier.diagonal(a, count);
    const auto roots = shop.copier.diagonal(factor, count);
    for (std::int64_t place = 0; place < count; ++place) {
        require_clear_pivot(shop, std::norm(roots[place]), elements[place].real(), count);
    }
}

void write_pivots(const std::vector<std::int64_t>& pivots, Pivots to) {
    if (to.is_wide) {
        std::ranges::copy(pivots, reinterpret_cast<std::int64_t*>(to.data));
    } else {
        std::ranges::transform(pivots, reinterpret_cast<std::int32_t*>(to.data),
                               [](std::int64_t row) { return static_cast<std::int32_t>(row); });
    }
}

/// The first columns of Q, in the workspace, from `count` reflectors.
Matrix form_q(Workshop& shop, Matrix vectors, std::byte* taus, std::int64_t count, Area q) {
    const ops::qr::Forming forming{shop.precision, q.rows, q.columns, count,
                                   std::min<std::int64_t>(kinds::usual_block(q.columns), count)};
    const std::int64_t padded = forming.padded_reflectors();
    const Matrix both = shop.take(q.rows, padded + q.columns);
    shop.copier.copy(vectors, both, {q.rows, count});
    shop.copier.clear(shop.copier.from(both, 0, count), {q.rows, padded - count});
    const Matrix result = shop.copier.from(both, 0, padded);
    shop.copier.make_identity(result, q);
    const Matrix records = shop.take(padded, 1);
    shop.copier.clear(records, {padded, 1});
    shop.copier.copy({taus, count}, records, {count, 1});
    shop.run(std::bind_front(ops::qr::plan_forming, forming),
             {shop.store(both, q.rows, padded + q.columns), shop.store(records, padded, 1), {}});
    return result;
}

} // namespace

void gesv(Workshop& shop, const Call& call) {
    const bool solves = call.operation == Operation::gesv;
    const Area area{call.shape.m, solves ? call.shape.m : call.shape.n};
    const Area sides_area{area.rows, solves ? call.shape.n : 0};
    const Matrix matrix = shop.copy_of(call.a, area);
    const Matrix sides = solves ? shop.take(sides_area.rows, sides_area.columns) : Matrix{};
    if (solves && call.b.data == nullptr) {
        shop.copier.make_identity(sides, sides_area);
    } else if (solves) {
        shop.copier.copy(call.b, sides, sides_area);
    }
    const Factored factored = factor(shop, Factorization::lu, matrix, area, sides, sides_area.columns);
    require_no_breakdown(factored, "the matrix is singular");
    if (shop.uses_accelerators()) {
        require_clear_lu(shop, matrix, std::min(area.rows, area.columns));
    }
    if (call.pivots.data != nullptr) {
        write_pivots(lapack_pivots(factored.blocking, factored.integers()), call.pivots);
    }
    if (call.factors.data != nullptr) {
        shop.copier.copy(matrix, call.factors, area);
    }
    if (solves) {
        shop.copier.copy(sides, call.c, sides_area);
    }
}

/// It always factors a lower triangle, as U is L'.
void posv(Workshop& shop, const Call& call) {
    const std::int64_t n = call.shape.m;
    const Area lower = Area::triangle(n, false);
    const Area sides_area{n, call.operation == Operation::posv ? call.shape.n : 0};
    const Matrix matrix = shop.lower_triangle_of(call);
    const Matrix sides = sides_area.columns > 0 ? shop.copy_of(call.b, sides_area) : Matrix{};
    require_no_breakdown(factor(shop, Factorization::cholesky, matrix, lower, sides, sides_area.columns),
                         "the matrix is not positive definite");
    if (shop.uses_accelerators()) {
        require_clear_cholesky(shop, call.a, matrix, n);
    }
    if (call.factors.data != nullptr) {
        shop.copier.copy(matrix, call.upper ? call.factors.transposed() : call.factors, lower, call.upper);
        shop.copier.make_diagonal_real(call.factors, n); // A conjugate would have left -0 there.
        fill_beside(shop, call, call.factors, true);
    }
    if (sides_area.columns > 0) {
        shop.copier.copy(sides, call.c, sides_area);
    }
}

void geqrf(Workshop& shop, const Call& call) {
    const auto [m, n, q_columns] = call.shape;
    const std::int64_t count = std::min(m, n);
    const Matrix matrix = shop.copy_of(call.a, {m, n});
    const Matrix taus = factor(shop, Factorization::qr, matrix, {m, n}).records;
    if (q_columns > 0) {
        const Area q{m, q_columns};
        shop.copier.copy(form_q(shop, matrix, taus.data, std::min(count, q_columns), q), call.c, q);
    }
    if (call.values != nullptr) {
        shop.copier.copy(taus, {call.values, count}, {count, 1});
    }
    if (call.fill == Fill::zeros) {
        const std::int64_t rows = q_columns > 0 ? q_columns : count;
        shop.copier.copy(matrix, call.factors, {rows, n, Elements::upper});
        shop.copier.clear(call.factors, {rows, n, Elements::below});
    } else {
        shop.copier.copy(matrix, call.factors, {m, n});
    }
}

void orgqr(Workshop& shop, const Call& call) {
    const Area q{call.shape.m, call.shape.n};
    const Matrix result = form_q(shop, call.a, call.values, call.shape.k, q);
    shop.require_finite(result, q);
    shop.copier.copy(result, call.c, q);
}

} // namespace splitpoint::offload
