#include "tests/engine/library/operations/caller.hpp"

namespace splitpoint::testing {
namespace {

using offload::Call;
using offload::Fill;
using offload::Op;
using offload::Operation;

PlainMatrix applied(Op op, const PlainMatrix& matrix) {
    return op == Op::none ? matrix : matrix.transposed(op == Op::conjugate);
}

Op any_op(Caller& caller) {
    return caller.dice.one_of({Op::none, Op::transpose, Op::conjugate});
}

Number number_of(kernels::Scalar scalar) {
    return {scalar.real, scalar.imaginary};
}

kernels::Scalar any_alpha(Caller& caller) {
    return {caller.dice.one_of({1.0, -0.5}), is_complex(caller.precision) ? 0.25 : 0};
}

PlainMatrix symmetric(Caller& caller, std::int64_t order, bool hermitian = true) {
    const PlainMatrix half = caller.random(order, order);
    return half + half.transposed(hermitian);
}

/// Real numbers of the caller's precision, as a diagonal matrix.
struct Values {
    Values(const Caller& caller, std::int64_t count)
        : precision(real_precision(caller.precision)), memory(count * element_bytes(precision)) {}

    PlainMatrix diagonal(std::int64_t count) {
        const PlainMatrix column = PlainMatrix::load(precision, {memory.data(), count}, count, 1);
        PlainMatrix matrix(count, count);
        for (std::int64_t place = 0; place < count; ++place) {
            matrix(place, place) = column(place, 0);
        }
        return matrix;
    }

    kernels::Precision precision;
    std::vector<std::byte> memory;
};

/// The top left corner, with zeros where it is larger than the matrix.
PlainMatrix corner(const PlainMatrix& matrix, std::int64_t rows, std::int64_t columns) {
    PlainMatrix part(rows, columns);
    for (std::int64_t column = 0; column < std::min(columns, matrix.columns); ++column) {
        for (std::int64_t row = 0; row < std::min(rows, matrix.rows); ++row) {
            part(row, column) = matrix(row, column);
        }
    }
    return part;
}

void expect_orthonormal(const Caller& caller, const PlainMatrix& columns) {
    caller.expect_near(columns.transposed(true) * columns, PlainMatrix::identity(columns.columns), "Q' Q");
}

/// Well conditioned, but with its heavy elements far from the diagonal.
PlainMatrix shuffled(Caller& caller, std::int64_t rows, std::int64_t columns) {
    PlainMatrix matrix = heavier(caller.random(rows, columns), 3 + 2 * std::sqrt(rows));
    for (std::int64_t row = 0; row < rows; ++row) {
        matrix.swap_rows(row, caller.dice.between(row, rows - 1));
    }
    return matrix;
}

} // namespace

void try_products(Caller& caller) {
    Call call{.shape = {caller.side(), caller.side(), caller.side()},
              .alpha = any_alpha(caller),
              .beta = caller.dice.one_of({0.0, 1.0, -0.5})};
    const std::int64_t m = call.shape.m;
    const std::int64_t n = call.shape.n;
    std::int64_t& k = call.shape.k;
    const PlainMatrix old = caller.random(m, n);
    const auto check = [&](Held a, Held b, const PlainMatrix& product, const char* what) {
        Held c = call.beta == 0 ? caller.room(m, n) : caller.hold(old);
        call.a = a.matrix();
        call.b = b.matrix();
        call.c = c.matrix();
        caller.make(call);
        caller.expect_near(c.values(), number_of(call.alpha) * product + number_of(call.beta) * old, what);
        Caller::expect(c.numbers() == m * n, "only C is written");
    };
    call.op_a = any_op(caller);
    call.op_b = any_op(caller);
    const PlainMatrix left = caller.random(m, k);
    const PlainMatrix right = caller.random(k, n);
    check(caller.hold(applied(call.op_a, left)), caller.hold(applied(call.op_b, right)), left * right,
          "gemm");

    call.operation = Operation::symm;
    call.op_a = call.op_b = Op::none;
    call.upper = caller.dice.flip();
    call.on_right = caller.dice.flip();
    call.hermitian = caller.dice.flip();
    k = call.on_right ? n : m;
    const PlainMatrix a = symmetric(caller, k, call.hermitian);
    const PlainMatrix b = caller.random(m, n);
    check(caller.hold(a, triangle(call.upper)), caller.hold(b), call.on_right ? b * a : a * b, "symm");
}

void try_rank_update(Caller& caller) {
    const std::int64_t n = caller.side();
    const bool hermitian = caller.dice.flip();
    const PlainMatrix factor = caller.random(n, caller.side());
    const PlainMatrix old = symmetric(caller, n, hermitian);
    Call call{.operation = Operation::syrk,
              .shape = {n, factor.columns},
              .alpha = hermitian ? -0.5 : any_alpha(caller),
              .beta = caller.dice.one_of({0.0, 1.0, -0.5}),
              .op_a = caller.dice.one_of({Op::none, hermitian ? Op::conjugate : Op::transpose}),
              .upper = caller.dice.flip(),
              .hermitian = hermitian,
              .fill = caller.dice.one_of({Fill::kept, Fill::mirrored})};
    Held a = caller.hold(applied(call.op_a, factor));
    Held c = call.beta == 0 ? caller.room(n, n) : caller.hold(old, triangle(call.upper));
    call.a = a.matrix();
    call.c = c.matrix();
    caller.make(call);
    const PlainMatrix expected =
        number_of(call.alpha) * (factor * factor.transposed(hermitian)) + number_of(call.beta) * old;
    if (call.fill == Fill::kept) {
        caller.expect_near(c.values(triangle(call.upper)), only(expected, triangle(call.upper)), "syrk");
        Caller::expect(c.numbers() == n * (n + 1) / 2, "only the triangle is written");
    } else {
        caller.expect_near(c.values(), expected, "syrk");
        Caller::expect(distance(c.values(), c.values().transposed(hermitian)) == 0, "C is exactly symmetric");
    }
}

void try_triangles(Caller& caller) {
    Call call{.shape = {caller.side(), caller.side()},
              .alpha = any_alpha(caller),
              .op_a = any_op(caller),
              .upper = caller.dice.flip(),
              .on_right = caller.dice.flip(),
              .unit_diagonal = caller.dice.flip()};
    auto& [m, n, order] = call.shape;
    order = call.on_right ? n : m;
    const auto stored = [&](std::int64_t row, std::int64_t column) {
        return triangle(call.upper)(row, column) && (row != column || !call.unit_diagonal);
    };
    const PlainMatrix whole = heavier(only(1.0 / 64 * caller.random(order, order), stored), 1);
    Held a = caller.hold(whole, stored);
    const PlainMatrix old = caller.random(m, n);
    const auto times_triangle = [&](const PlainMatrix& b) {
        return call.on_right ? b * applied(call.op_a, whole) : applied(call.op_a, whole) * b;
    };
    for (const Operation operation : {Operation::trmm, Operation::trsm}) {
        Held b = caller.hold(old);
        call.operation = operation;
        call.a = a.matrix();
        call.b = call.c = b.matrix();
        caller.make(call);
        if (operation == Operation::trmm) {
            caller.expect_near(b.values(), number_of(call.alpha) * times_triangle(old), "trmm");
        } else {
            caller.expect_near(times_triangle(b.values()), number_of(call.alpha) * old, "trsm");
        }
        Caller::expect(b.numbers() == m * n, "only B is written");
    }
}

void try_lu(Caller& caller) {
    const std::int64_t m = caller.side();
    const std::int64_t n = caller.dice.between(0, 2) == 0 ? caller.side() : m;
    const std::int64_t count = std::min(m, n);
    const PlainMatrix original = shuffled(caller, m, n);
    Held a = caller.hold(original);
    std::vector<std::int64_t> rows(count);
    const offload::Pivots pivots{reinterpret_cast<std::byte*>(rows.data()), true};
    caller.make({Operation::getrf, {}, {m, n}, a.matrix(), {}, {}, a.matrix(), pivots});
    PlainMatrix swapped = original;
    for (std::int64_t row = 0; row < count; ++row) {
        swapped.swap_rows(row, rows[row] - 1);
    }
    const PlainMatrix lower = heavier(corner(a.values(std::greater{}), m, count), 1);
    caller.expect_near(lower * corner(a.values(triangle(true)), count, n), swapped, "getrf");
    if (m != n) {
        return;
    }
    const PlainMatrix sides = caller.random(n, caller.side());
    Held b = caller.hold(sides);
    const Op op = any_op(caller);
    caller.make({Operation::getrs,
                 {},
                 {n, sides.columns},
                 a.matrix(),
                 b.matrix(),
                 b.matrix(),
                 {},
                 pivots,
                 {},
                 1,
                 0,
                 op});
    caller.expect_near(applied(op, original) * b.values(), sides, "getrs");
    caller.make({Operation::getri, {}, {n}, a.matrix(), {}, a.matrix(), {}, pivots});
    caller.expect_near(a.values() * original, PlainMatrix::identity(n), "getri");

    a = caller.hold(original);
    b = caller.hold(sides);
    Held x = caller.room(n, sides.columns);
    caller.make({Operation::gesv, {}, {n, sides.columns}, a.matrix(), b.matrix(), x.matrix()});
    caller.expect_near(a.values() * x.values(), b.values(), "gesv");
    x = caller.room(n, n);
    caller.make({Operation::gesv, {}, {n, n}, a.matrix(), {}, x.matrix()});
    caller.expect_near(original * x.values(), PlainMatrix::identity(n), "the inverse");
}

void try_cholesky(Caller& caller) {
    const std::int64_t n = caller.side();
    const PlainMatrix original = heavier(symmetric(caller, n), 8 + 4 * std::ceil(std::sqrt(n)));
    const PlainMatrix sides = caller.random(n, caller.side());
    const bool upper = caller.dice.flip();
    const bool solves = caller.dice.flip();
    Held a = caller.hold(original, triangle(upper));
    Held b = caller.hold(sides);
    Call call{.operation = solves ? Operation::posv : Operation::potrf,
              .shape = {n, solves ? sides.columns : 0},
              .a = a.matrix(),
              .b = b.matrix(),
              .c = b.matrix(),
              .factors = a.matrix(),
              .upper = upper,
              .fill = caller.dice.one_of({Fill::kept, Fill::zeros})};
    caller.make(call);
    const PlainMatrix factor = call.fill == Fill::kept ? a.values(triangle(upper)) : a.values();
    caller.expect_near(upper ? factor.transposed(true) * factor : factor * factor.transposed(true), original,
                       "potrf");
    Caller::expect(a.numbers() == (call.fill == Fill::kept ? n * (n + 1) / 2 : n * n), "the rest is kept");
    if (!solves) {
        call.operation = Operation::potrs;
        call.shape.n = sides.columns;
        caller.make(call);
    }
    caller.expect_near(original * b.values(), sides, solves ? "posv" : "potrs");
    caller.make({.operation = Operation::potri,
                 .shape = {n},
                 .a = a.matrix(),
                 .c = a.matrix(),
                 .upper = upper,
                 .fill = Fill::mirrored});
    caller.expect_near(original * a.values(), PlainMatrix::identity(n), "potri");
}

void try_qr(Caller& caller) {
    const std::int64_t m = caller.side();
    const std::int64_t n = caller.side();
    const std::int64_t count = std::min(m, n);
    const std::int64_t width = caller.dice.one_of({count, m, caller.dice.between(count, m)});
    const PlainMatrix original = caller.random(m, n);
    Held a = caller.hold(original);
    Held q = caller.room(m, width);
    Held r = caller.room(width, n);
    caller.make({.operation = Operation::geqrf,
                 .shape = {m, n, width},
                 .a = a.matrix(),
                 .c = q.matrix(),
                 .factors = r.matrix(),
                 .fill = Fill::zeros});
    caller.expect_near(q.values() * r.values(), a.values(), "Q R");
    Caller::expect(distance(r.values(), r.values(triangle(true))) == 0, "R is a triangle");
    expect_orthonormal(caller, q.values());

    std::vector<std::byte> taus(count * element_bytes(caller.precision));
    caller.make({.operation = Operation::geqrf,
                 .shape = {m, n},
                 .a = a.matrix(),
                 .factors = a.matrix(),
                 .values = taus.data()});
    Held again = caller.room(m, width);
    caller.make({.operation = Operation::orgqr,
                 .shape = {m, width, count},
                 .a = a.matrix(),
                 .c = again.matrix(),
                 .values = taus.data()});
    caller.expect_near(again.values() * corner(a.values(triangle(true)), width, n), original, "orgqr");
    expect_orthonormal(caller, again.values());
}

void try_eigh(Caller& caller) {
    const std::int64_t n = caller.side();
    const PlainMatrix original = heavier(symmetric(caller, n), 0.1F);
    const bool upper = caller.dice.flip();
    Held a = caller.hold(original, triangle(upper));
    Values all(caller, n);
    Call call{.operation = Operation::eigh,
              .shape = {n},
              .a = a.matrix(),
              .values = all.memory.data(),
              .upper = upper};
    caller.make(call);
    const PlainMatrix spectrum = all.diagonal(n);

    call.selection = {.first = caller.dice.between(0, n - 1), .high = caller.dice.one_of({HUGE_VAL, 1.0})};
    std::int64_t count = 0;
    for (std::int64_t place = call.selection.first; place < n; ++place) {
        count += spectrum(place, place).real() <= call.selection.high ? 1 : 0;
    }
    Values some(caller, n);
    Held vectors = caller.room(n, count);
    call.values = some.memory.data();
    call.c = vectors.matrix();
    Caller::expect(caller.offer(call).found == count, "the selected eigenvalues are found");
    caller.expect_near(a.values(triangle(upper)), only(original, triangle(upper)), "A");
    caller.expect_near(original * vectors.values(), vectors.values() * some.diagonal(count), "eigh");
    expect_orthonormal(caller, vectors.values());
}

void try_svd(Caller& caller) {
    const std::int64_t m = caller.side();
    const std::int64_t n = caller.side();
    const std::int64_t count = std::min(m, n);
    const PlainMatrix original = caller.random(m, n);
    Held a = caller.hold(original);
    Values alone(caller, count);
    Call call{.operation = Operation::svd,
              .shape = {m, n},
              .a = a.matrix(),
              .values = alone.memory.data(),
              .full_left = caller.dice.flip(),
              .full_right = caller.dice.flip()};
    caller.make(call);
    Values values(caller, count);
    Held left = caller.room(m, call.full_left ? m : count);
    Held right = caller.room(call.full_right ? n : count, n);
    call.values = values.memory.data();
    call.c = left.matrix();
    call.factors = right.matrix();
    caller.make(call);
    caller.expect_near(alone.diagonal(count), values.diagonal(count), "the values alone");
    caller.expect_near(corner(left.values(), m, count) * values.diagonal(count) *
                           corner(right.values(), count, n),
                       original, "svd");
    expect_orthonormal(caller, left.values());
    expect_orthonormal(caller, right.values().transposed(true));
}

} // namespace splitpoint::testing
