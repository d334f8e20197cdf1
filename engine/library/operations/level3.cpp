#include "engine/library/operations/operations.hpp"
#include "engine/library/operations/refusal.hpp"
#include "engine/ops/syrk/planner.hpp"
#include "engine/ops/trsm/planner.hpp"

namespace splitpoint::offload {
namespace {

/// An accelerator takes a result's columns in so many groups, to hide their copies.
constexpr int sweep_groups = 4;

/// op(matrix), which has so many rows and columns.
struct Multiplicand {
    Matrix matrix;
    Op op = Op::none;
    Area area;

    Multiplicand transposed() const { return {matrix.transposed(), op, area.transposed()}; }
};

/// The same values, from memory that is read by rows.
Multiplicand by_rows(Workshop& shop, Multiplicand factor) {
    if (factor.op == Op::conjugate && !is_complex(shop.precision)) {
        factor.op = Op::transpose;
    }
    if (factor.matrix.row_major) {
        return factor;
    }
    if (factor.op == Op::conjugate) {
        // BLAS has no conjugate without a transposition.
        return {shop.copy_of(factor.matrix, factor.area.transposed(), true), factor.op, factor.area};
    }
    return {factor.matrix.transposed(), factor.op == Op::none ? Op::transpose : Op::none, factor.area};
}

/// Writes `c` as it goes.
void multiply_into(Workshop& shop, kernels::Scalar alpha, const Multiplicand& left, const Multiplicand& right,
                   kernels::Scalar beta, Matrix c) {
    const Multiplicand a = by_rows(shop, c.row_major ? left : right.transposed());
    const Multiplicand b = by_rows(shop, c.row_major ? right : left.transposed());
    shop.multiply({shop.precision, a.area.rows, b.area.columns, a.area.columns, a.op != Op::none,
                   b.op != Op::none, alpha, beta, a.op == Op::conjugate, b.op == Op::conjugate},
                  {{a.matrix.data, a.matrix.stride}, {b.matrix.data, b.matrix.stride}, {c.data, c.stride}});
}

/// With the call's alpha, beta and C.
void add_product(Workshop& shop, const Call& call, const Multiplicand& left, const Multiplicand& right) {
    if (call.beta == 0 || !shop.uses_accelerators()) {
        multiply_into(shop, call.alpha, left, right, call.beta, call.c);
        return;
    }
    // A device that fails half-way must not have changed a C that is still needed.
    const Matrix sum = shop.take(call.shape.m, call.shape.n, call.c.row_major);
    multiply_into(shop, call.alpha, left, right, 0, sum);
    shop.copier.add(sum, call.beta, call.c, {call.shape.m, call.shape.n});
}

ops::factor::Sweeping sweeping_for(const Workshop& shop, std::int64_t order) {
    return {shop.block_for(order, order), sweep_groups};
}

} // namespace

void gemm(Workshop& shop, const Call& call) {
    const auto [m, n, k] = call.shape;
    add_product(shop, call, {call.a, call.op_a, {m, k}}, {call.b, call.op_b, {k, n}});
}

void symm(Workshop& shop, const Call& call) {
    const auto [m, n, order] = call.shape;
    const Matrix whole = shop.copy_of(call.a, Area::triangle(order, call.upper), call.a.row_major);
    shop.copier.copy(call.a.transposed(), whole, Area::beside_triangle(order, call.upper), call.hermitian);
    if (call.hermitian) {
        shop.copier.make_diagonal_real(whole, order);
    }
    const Multiplicand a{whole, Op::none, {order, order}};
    const Multiplicand b{call.b, Op::none, {m, n}};
    add_product(shop, call, call.on_right ? b : a, call.on_right ? a : b);
}

void trmm(Workshop& shop, const Call& call) {
    const auto [m, n, order] = call.shape;
    const Matrix whole = shop.copy_of(call.a, Area::triangle(order, call.upper), call.a.row_major);
    shop.copier.clear(whole, Area::beside_triangle(order, call.upper));
    if (call.unit_diagonal) {
        shop.copier.make_diagonal_ones(whole, order);
    }
    const Multiplicand a{whole, call.op_a, {order, order}};
    const Multiplicand b{call.b, Op::none, {m, n}};
    const Matrix result = shop.take(m, n, call.c.row_major);
    multiply_into(shop, call.alpha, call.on_right ? b : a, call.on_right ? a : b, 0, result);
    shop.require_finite(result, {m, n});
    shop.copier.copy(result, call.c, {m, n});
}

/// A row-major A is the column-major Aᵀ, which gives Cᵀ.
void syrk(Workshop& shop, const Call& call) {
    const std::int64_t n = call.shape.m;
    const std::int64_t k = call.shape.n;
    const bool is_turned = call.a.row_major;
    const bool transposed = call.op_a != Op::none;
    const Matrix sum = shop.take(n, n, is_turned);
    const ops::syrk::Call update{
        shop.precision,
        {call.upper != is_turned, transposed != is_turned, call.hermitian, call.alpha},
        n,
        k,
        call.a.stride,
        sum.stride};
    shop.run(std::bind_front(ops::syrk::plan_update, update, sweeping_for(shop, n)),
             {shop.store(call.a, transposed ? k : n, transposed ? n : k), {}, shop.store(sum, n, n)});
    if (call.hermitian) {
        shop.copier.make_diagonal_real(sum, n);
    }
    if (call.hermitian && call.beta != 0) {
        shop.copier.make_diagonal_real(call.c, n);
    }
    shop.copier.add(sum, call.beta, call.c, Area::triangle(n, call.upper));
    fill_beside(shop, call, call.c, call.hermitian);
}

void trsm(Workshop& shop, const Call& call) {
    const auto [m, n, order] = call.shape;
    if (shop.uses_accelerators() && !call.unit_diagonal &&
        std::ranges::count(shop.copier.diagonal(call.a, order), 0.0) > 0) {
        throw Refusal(Fate::doubtful, "the triangle is singular");
    }
    const Matrix sides = shop.copy_of(call.b, {m, n}, call.a.row_major);
    solve_triangles(shop, call.a, {{{call.upper, call.on_right, call.unit_diagonal}, call.op_a, call.alpha}},
                    sides, {m, n});
    shop.copier.copy(sides, call.c, {m, n});
}

/// Row-major memory holds the transposed equation, which has the other triangle on the other side.
void solve_triangles(Workshop& shop, Matrix a, std::vector<ops::factor::Triangle> triangles, Matrix sides,
                     Area area) {
    const std::int64_t order = triangles.front().form.on_right ? area.columns : area.rows;
    for (ops::factor::Triangle& triangle : triangles) {
        triangle.form.upper = triangle.form.upper != a.row_major;
        triangle.form.on_right = triangle.form.on_right != a.row_major;
    }
    const Area stored = a.row_major ? area.transposed() : area;
    ops::trsm::Call solve{shop.precision, triangles.front(), stored.rows,
                          stored.columns, a.stride,          sides.stride};
    if (triangles.size() > 1) {
        solve.second = triangles.back();
    }
    shop.run(std::bind_front(ops::trsm::plan_solve, solve, sweeping_for(shop, order)),
             {shop.store(a, order, order), {}, shop.store(sides, area.rows, area.columns)});
}

void fill_beside(const Workshop& shop, const Call& call, Matrix result, bool hermitian) {
    const Area beside = Area::beside_triangle(call.shape.m, call.upper);
    if (call.fill == Fill::zeros) {
        shop.copier.clear(result, beside);
    } else if (call.fill == Fill::mirrored) {
        shop.copier.copy(result.transposed(), result, beside, hermitian);
    }
}

} // namespace splitpoint::offload
