#include "engine/core/plan/workloads/dense.hpp"
#include "engine/ops/registry.hpp"
#include "engine/ops/spectrum/planner.hpp"
#include "engine/ops/spectrum/problem.hpp"
#include "kernels/api/numbers.hpp"

#include <fmt/core.h>

#include <cstring>

namespace splitpoint::ops {
namespace spectrum {
namespace {

using factor::Vector;
using kernels::Routine;

/// Over that of one sum: an element passes through many reflections and rotations.
constexpr double iteration_growth = 8;

kernels::DenseCall call_of(Routine routine, const Plan& plan, const Shape& shape) {
    const std::int64_t columns = routine == Routine::svd ? shape.n : shape.m;
    return {routine, {plan.precision, shape.m, columns, kinds::values_only.of(plan) ? 0 : columns}};
}

/// LAPACK's working memory is about four squares of the shorter side, for the CPU's point and for its
/// baseline.
double needed_bytes(const Plan& plan, const Shape& shape) {
    const auto side = static_cast<double>(shape.n > 0 ? shape.n : shape.m);
    const double squares = kinds::values_only.of(plan) ? 0 : 2 * 4;
    return factor::needed_bytes(plan, shape) + squares * side * side * element_bytes(plan.precision);
}

} // namespace

SpectrumProblem::SpectrumProblem(Routine routine, const Plan& plan, const Shape& shape,
                                 execute::Machine& machine)
    : BlockedProblem(plan, shape, machine, 1), call_(call_of(routine, plan, shape)),
      tolerance_(iteration_growth * factor::tolerance_of(plan, shape.m)),
      matrix_({shape.m, call_.sizes.n, is_svd() ? factor::Pattern::general : factor::Pattern::hermitian},
              plan, machine),
      record_(machine, plan, kernels::Spectrum{call_.sizes.n}.elements(has_left())),
      left_(machine, plan, has_left() ? shape.m * call_.sizes.k : 1) {}

schedule::Schedule SpectrumProblem::draft(const factor::Configuration& /*configuration*/,
                                          const std::vector<DeviceBudget>& devices) const {
    return plan_spectrum({call_, shape_.m, shape_.m}, plan_.memory == MemoryMode::resident, devices);
}

void SpectrumProblem::reset(const factor::Configuration& /*configuration*/, Purpose purpose) {
    matrix_.restore(matrix_.columns());
    if (purpose != Purpose::sample) {
        record_.poison();
        left_.poison();
    }
}

Check SpectrumProblem::verify() {
    const std::int64_t n = call_.sizes.n;
    std::int32_t status = 0;
    std::memcpy(&status, record_.data() + kernels::Spectrum{n}.status_at() * element_bytes(plan_.precision),
                sizeof status);
    if (status == kernels::Spectrum::too_singular) {
        return {.fault =
                    "the matrix is too nearly singular for this device's method, which gave up accuracy"};
    }
    if (status != 0) {
        return {.fault = fmt::format("the iteration did not converge (status {})", status)};
    }
    const std::vector<long double> values = kernels::with_number_type(plan_.precision, [&]<class T>(T) {
        const auto* const first = record_.as<kernels::RealOf<T>>();
        return std::vector<long double>(first, first + n);
    });
    const Check check = check_values(values);
    return check.fault || call_.sizes.k == 0 ? check : factor::worse_of(check, check_vectors(values));
}

/// The squares of the values add up to those of the matrix's elements, and eigenvalues to its trace.
Check SpectrumProblem::check_values(const std::vector<long double>& values) const {
    if (is_svd() ? values.back() < 0 || !std::is_sorted(values.rbegin(), values.rend())
                 : !std::ranges::is_sorted(values)) {
        return {.fault = "the values are out of order"};
    }
    const factor::MatrixView a = matrix_.original_view();
    const long double norm = factor::norm_of_terms(times(a, Vector(a.columns, {1, 1}), machine_.helpers()));
    long double squares = 0;
    long double sum = 0;
    long double trace = 0;
    kernels::with_number_type(plan_.precision, [&]<class T>(T) {
        for (std::int64_t index = 0; index < a.columns; ++index) {
            squares += values[index] * values[index];
            sum += is_svd() ? 0 : values[index];
            trace += is_svd() ? 0 : std::real(reinterpret_cast<const T*>(a.data)[index * (a.rows + 1)]);
        }
    });
    // All values may err the same way, by as much as each may.
    const long double root = std::sqrt(static_cast<long double>(a.columns));
    return factor::compare_norms({{std::sqrt(squares)}, {sum / root}}, {{norm, norm * norm}, {trace / root}},
                                 plan_.precision, tolerance_, "the sum of the values or of their squares");
}

Check SpectrumProblem::check_vectors(const std::vector<long double>& values) const {
    execute::ThreadPool& pool = machine_.helpers();
    const std::int64_t n = call_.sizes.n;
    const Vector probe = factor::make_probe(plan_.seed, n);
    const factor::MatrixView left{plan_.precision, vectors().data(), shape_.m, n};
    const factor::MatrixView adjoint_right{
        plan_.precision,
        record_.data() + kernels::Spectrum{n}.right_vectors_at() * element_bytes(plan_.precision), n, n};
    const auto compare = [&](const Vector& got, const Vector& expected, const char* subject) {
        return factor::compare_norms(got, expected, plan_.precision, tolerance_, subject);
    };
    const auto orthogonality_of = [&](const factor::MatrixView& vectors) {
        return compare(adjoint_times(vectors, times(vectors, probe, pool), pool), probe,
                       "the vectors' orthogonality");
    };
    // The product is taken with V x, so that no vector escapes it for having a small value.
    const Vector turned = is_svd() ? adjoint_times(adjoint_right, probe, pool) : times(left, probe, pool);
    Vector scaled = probe;
    for (std::int64_t index = 0; index < n; ++index) {
        scaled[index].sum *= values[index];
    }
    const Check check =
        factor::worse_of(compare(times(left, scaled, pool), times(matrix_.original_view(), turned, pool),
                                 "A times the vectors"),
                         orthogonality_of(left));
    return is_svd() ? factor::worse_of(check, orthogonality_of(adjoint_right)) : check;
}

} // namespace spectrum

Workload eigh_workload() {
    return {factor::resolve, spectrum::needed_bytes,
            factor::make_blocked<spectrum::SpectrumProblem, kernels::Routine::eigh>};
}

Workload svd_workload() {
    return {factor::resolve, spectrum::needed_bytes,
            factor::make_blocked<spectrum::SpectrumProblem, kernels::Routine::svd>};
}

} // namespace splitpoint::ops
