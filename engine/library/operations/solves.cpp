#include "engine/library/operations/operations.hpp"
#include "engine/library/operations/refusal.hpp"

namespace splitpoint::offload {
namespace {

using ops::factor::Triangle;

std::vector<std::int64_t> read_pivots(const Call& call) {
    std::vector<std::int64_t> pivots(call.shape.m);
    for (std::int64_t row = 0; row < call.shape.m; ++row) {
        pivots[row] = call.pivots.is_wide ? reinterpret_cast<const std::int64_t*>(call.pivots.data)[row]
                                          : reinterpret_cast<const std::int32_t*>(call.pivots.data)[row];
        if (pivots[row] < 1 || pivots[row] > call.shape.m) {
            throw Refusal(Fate::doubtful, "a pivot names a row that the matrix does not have");
        }
    }
    return pivots;
}

void require_regular(const Workshop& shop, const Call& call) {
    const auto diagonal = shop.copier.diagonal(call.a, call.shape.m);
    if (const auto zero = std::ranges::find(diagonal, 0.0); zero != diagonal.end()) {
        throw Refusal(Fate::doubtful, "the matrix is singular", zero - diagonal.begin() + 1);
    }
}

/// In place, with op(A), where A = P L U.
void solve_with_lu(Workshop& shop, const Call& call, Op op, Matrix sides, std::int64_t width) {
    const std::vector<std::int64_t> pivots = read_pivots(call);
    const Triangle lower{{.unit_diagonal = true}, op};
    const Triangle upper{{.upper = true}, op};
    if (op == Op::none) {
        shop.copier.swap_rows(sides, width, pivots, false);
        solve_triangles(shop, call.a, {lower, upper}, sides, {call.shape.m, width});
    } else {
        solve_triangles(shop, call.a, {upper, lower}, sides, {call.shape.m, width});
        shop.copier.swap_rows(sides, width, pivots, true);
    }
}

/// L of A = L L', or else L'. An upper factor is L' itself.
Triangle cholesky_factor(const Call& call, bool adjoint) {
    return {{.upper = call.upper}, adjoint == call.upper ? Op::none : Op::conjugate};
}

} // namespace

void getrs(Workshop& shop, const Call& call) {
    if (shop.uses_accelerators()) {
        require_regular(shop, call);
    }
    const Area area{call.shape.m, call.shape.n};
    const Matrix sides = shop.copy_of(call.b, area, call.a.row_major);
    solve_with_lu(shop, call, call.op_a, sides, area.columns);
    shop.copier.copy(sides, call.c, area);
}

/// As LAPACK does, it solves X A = I, so that this is the product which comes out nearest to I.
void getri(Workshop& shop, const Call& call) {
    require_regular(shop, call);
    const Area area{call.shape.m, call.shape.m};
    const Matrix sides = shop.take(area.rows, area.columns, call.a.row_major);
    shop.copier.make_identity(sides, area);
    solve_with_lu(shop, call, Op::transpose, sides, area.columns);
    shop.require_finite(sides, area);
    shop.copier.copy(sides.transposed(), call.c, area);
}

void potrs(Workshop& shop, const Call& call) {
    if (shop.uses_accelerators()) {
        require_regular(shop, call);
    }
    const Area area{call.shape.m, call.shape.n};
    const Matrix sides = shop.copy_of(call.b, area, call.a.row_major);
    solve_triangles(shop, call.a, {cholesky_factor(call, false), cholesky_factor(call, true)}, sides, area);
    shop.copier.copy(sides, call.c, area);
}

/// X' X, for X = L⁻¹.
void potri(Workshop& shop, const Call& call) {
    require_regular(shop, call);
    const std::int64_t n = call.shape.m;
    const Matrix inverse = shop.take(n, n, call.a.row_major);
    shop.copier.make_identity(inverse, {n, n});
    solve_triangles(shop, call.a, {cholesky_factor(call, false)}, inverse, {n, n});
    shop.require_finite(inverse, {n, n});
    syrk(shop, {.shape = {n, n},
                .a = inverse,
                .c = call.c,
                .op_a = Op::conjugate,
                .upper = call.upper,
                .hermitian = true,
                .fill = call.fill});
}

} // namespace splitpoint::offload
