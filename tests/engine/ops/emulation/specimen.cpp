#include "tests/engine/ops/emulation/specimen.hpp"

#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/ops/gemm/planner/tile_planner.hpp"
#include "engine/ops/gemm/planner/tiling.hpp"

namespace splitpoint::testing {

using ops::gemm::TilePlanner;

Plan any_plan(Dice& dice, const Shape& shape) {
    const bool complex = dice.flip();
    const auto leading = [&](std::int64_t rows, std::int64_t columns) {
        return dice.flip() ? 0 : std::max(rows, columns) + dice.between(0, 3);
    };
    const auto factor = [&](double real) { return Scalar(real, complex && dice.flip() ? -0.5 : 0); };
    return {.precision = complex ? Precision::c128 : Precision::f64,
            .sizes = {shape},
            .seed = static_cast<std::uint64_t>(dice.between(0, 1000)),
            .options = {kinds::transpose_a.is(dice.flip()), kinds::transpose_b.is(dice.flip()),
                        kinds::conjugate_a.is(complex && dice.flip()),
                        kinds::conjugate_b.is(complex && dice.flip()),
                        kinds::alpha.is(factor(dice.one_of({1.0, -0.75}))),
                        kinds::beta.is(factor(dice.one_of({0.0, 0.0, 1.5}))),
                        kinds::lda.is(leading(shape.m, shape.k)), kinds::ldb.is(leading(shape.k, shape.n)),
                        kinds::ldc.is(leading(1, shape.n))}};
}

Specimen::Specimen(const Plan& plan, execute::Machine& machine, const Source& source)
    : unit_(machine[0]), operands_(plan, plan.sizes.front(), machine) {
    const std::vector<Number> rows = fill(Operand::a, source);
    expect(rows, fill(Operand::b, source));
}

std::vector<Number> Specimen::fill(Operand operand, const Source& source) {
    const bool of_a = operand == Operand::a;
    const kernels::HostMatrix matrix = of_a ? product_.host.a : product_.host.b;
    const bool lines_are_rows = of_a ? !call().transpose_a : call().transpose_b;
    const double sign = (of_a ? call().conjugate_a : call().conjugate_b) ? -1 : 1;
    const int parts = element_parts(call().precision);
    std::vector<Number> lines;
    for (std::int64_t line = 0; line < (of_a ? call().m : call().n); ++line) {
        for (std::int64_t position = 0; position < call().k; ++position) {
            double* const element =
                reinterpret_cast<double*>(matrix.data) +
                parts * (lines_are_rows ? line * matrix.stride + position : position * matrix.stride + line);
            for (int part = 0; source && part < parts; ++part) {
                element[part] = source(operand, line, position);
            }
            lines.emplace_back(element[0], parts == 2 ? sign * element[1] : 0);
        }
    }
    return lines;
}

void Specimen::expect(const std::vector<Number>& rows, const std::vector<Number>& columns) {
    using Wide = std::complex<long double>;
    struct Term {
        long double real;
        long double imaginary;
        long double magnitude;
    };
    const auto widened = [](const std::vector<Number>& numbers) {
        std::vector<Term> terms(numbers.size());
        std::ranges::transform(numbers, terms.begin(), [](Wide number) {
            return Term{number.real(), number.imag(), std::sqrt(std::norm(number))};
        });
        return terms;
    };
    const std::vector<Term> a = widened(rows);
    const std::vector<Term> b = widened(columns);
    const Wide alpha = call().alpha.as<Number>();
    const Wide beta = call().beta.as<Number>();
    const std::int64_t depth = call().k;
    for (std::int64_t row = 0; row < call().m; ++row) {
        for (std::int64_t column = 0; column < call().n; ++column) {
            Term sum{};
            const Term* other = &b[column * depth];
            for (const Term *one = &a[row * depth], *end = one + depth; one != end; ++one, ++other) {
                sum.real += one->real * other->real - one->imaginary * other->imaginary;
                sum.imaginary += one->real * other->imaginary + one->imaginary * other->real;
                sum.magnitude += one->magnitude * other->magnitude;
            }
            const Wide start = call().beta == 0 ? 0 : beta * Wide(at(row, column));
            expected_.push_back({alpha * Wide(sum.real, sum.imaginary) + start,
                                 std::abs(alpha) * sum.magnitude + std::abs(start)});
        }
    }
}

Recipe Specimen::tiles(std::int64_t side, double accuracy) const {
    Recipe recipe = ops::gemm::whole_tiles(call(), result(), accuracy, {side, side, call().k});
    recipe.compute_lanes = unit_.station ? unit_.station->compute_lanes() : 1;
    return recipe;
}

DeviceWork Specimen::run(const Recipe& recipe, const std::vector<Rect>& pieces, Route route) {
    TilePlanner planner(call(), result(), recipe, product_.placement(unit_),
                        unit_.station ? TilePlanner::Memory::device : TilePlanner::Memory::host);
    for (const Rect& piece : pieces.empty() ? std::vector{result()} : pieces) {
        planner.append(piece);
    }
    return launch(planner.schedule(), route);
}

void Specimen::run_natively() {
    const ops::gemm::Placement placement = product_.placement(unit_);
    const auto planner = unit_.station ? make_planner(call(), result(), {}, placement)
                                       : make_processor_planner(call(), result(), std::nullopt, placement);
    planner->append(result());
    launch(planner->schedule(), Route::pinned);
}

DeviceWork Specimen::launch(schedule::Schedule schedule, Route route) {
    operands_.reset_result(true);
    const auto part = make_part(unit_, std::make_shared<execute::Job>(std::move(schedule), product_.stores()),
                                route, {unit_.machine.threads(), 1});
    return launch_alone(unit_, *part, execute::Purpose::check).work.front();
}

Number Specimen::at(std::int64_t row, std::int64_t column) const {
    const kernels::HostMatrix c = product_.host.c;
    const std::int64_t index = row * c.stride + column;
    return is_complex(call().precision) ? reinterpret_cast<Number*>(c.data)[index]
                                        : reinterpret_cast<double*>(c.data)[index];
}

double Specimen::error() const {
    // Among subnormal numbers, every operation may lose this much whatever its operands.
    const long double underflow = 4.0L * (call().k + 2) * std::numeric_limits<double>::denorm_min();
    const auto is_finite = [](Number number) {
        return std::isfinite(number.real()) && std::isfinite(number.imag());
    };
    double largest = 0;
    for (std::int64_t index = 0; index < std::ssize(expected_); ++index) {
        const auto& [value, scale] = expected_[index];
        const Number got = at(index / call().n, index % call().n);
        if (is_finite(got) != is_finite(Number(value))) {
            return INFINITY;
        }
        if (const long double distance = std::abs(std::complex<long double>(got) - value);
            is_finite(got) && distance > (scale == 0 ? 0 : underflow)) {
            largest = std::max(largest, static_cast<double>(distance / scale));
        }
    }
    return largest;
}

} // namespace splitpoint::testing
