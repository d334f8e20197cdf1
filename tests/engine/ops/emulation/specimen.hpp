#pragma once

#include "engine/ops/gemm/operands.hpp"
#include "engine/ops/gemm/product.hpp"
#include "tests/engine/ops/rig/rig.hpp"
#include "tests/support/dice.hpp"

#include <complex>

namespace splitpoint::testing {

using Number = std::complex<double>;
using ops::gemm::Recipe;
using schedule::Operand;
using schedule::Rect;

inline constexpr double roundoff = 0x1p-53;

/// f64 or c128, with any transposes, conjugates, alpha, beta and leading dimensions.
Plan any_plan(Dice& dice, const Shape& shape);

/// A product on operands that a test chooses, and a reference for it in long double.
class Specimen {
public:
    /// A line is a row of op(A) or a column of op(B). A complex element takes two calls.
    using Source = std::function<double(Operand operand, std::int64_t line, std::int64_t position)>;

    /// Without a source, the operands are the random numbers of a measurement.
    Specimen(const Plan& plan, execute::Machine& machine, const Source& source = {});

    ops::gemm::Operands& operands() { return operands_; }
    const kernels::Gemm& call() const { return operands_.product(); }
    Rect result() const { return ops::gemm::result_of(call()); }

    /// Tiles no longer than `side`, all in core.
    Recipe tiles(std::int64_t side, double accuracy = 0) const;

    /// The machine's first device computes the pieces in turn, or else all of C at once.
    DeviceWork run(const Recipe& recipe, const std::vector<Rect>& pieces = {}, Route route = Route::pinned);
    void run_natively();

    Number at(std::int64_t row, std::int64_t column) const;

    /// The largest of any element, as a fraction of its |alpha||A||B| + |beta||C|. An element must be a
    /// finite number exactly where the reference's is.
    double error() const;

private:
    struct Expected {
        std::complex<long double> value;
        long double scale = 0;
    };

    /// The lines of op(A) or op(B), one after another.
    std::vector<Number> fill(Operand operand, const Source& source);
    void expect(const std::vector<Number>& rows, const std::vector<Number>& columns);
    DeviceWork launch(schedule::Schedule schedule, Route route);

    execute::Unit& unit_;
    ops::gemm::Operands operands_;
    ops::gemm::Product product_{operands_.product(), operands_.host()};
    std::vector<Expected> expected_;
};

} // namespace splitpoint::testing
