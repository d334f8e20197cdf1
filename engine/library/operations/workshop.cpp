#include "engine/library/operations/workshop.hpp"

#include "engine/core/plan/workloads/factorization.hpp"
#include "engine/library/operations/refusal.hpp"

namespace splitpoint::offload {

bool Workshop::uses_accelerators() const {
    return std::ranges::any_of(
        machine_, [&](const execute::Unit& unit) { return !unit.processor && shares_[unit.index] > 0; });
}

Matrix Workshop::take(std::int64_t rows, std::int64_t columns, bool row_major) {
    const std::int64_t stride = row_major ? columns : rows;
    // OpenBLAS may read, and ignore, one column past a matrix.
    const double bytes = (1.0 * rows * columns + 1.0 * stride) * element_bytes(precision);
    constexpr double beyond_any_host = 1e18;
    return {workspace_.take(machine_, static_cast<std::int64_t>(std::min(bytes, beyond_any_host))), stride,
            row_major};
}

Matrix Workshop::copy_of(Matrix matrix, Area area, bool row_major) {
    const Matrix copy = take(area.rows, area.columns, row_major);
    copier.copy(matrix, copy, area);
    return copy;
}

Matrix Workshop::lower_triangle_of(const Call& call) {
    const std::int64_t order = call.shape.m;
    const Matrix copy = take(order, order);
    copier.copy(call.upper ? call.a.transposed() : call.a, copy, Area::triangle(order, false), call.upper);
    copier.make_diagonal_real(copy, order);
    return copy;
}

kernels::HostBuffer Workshop::store(Matrix matrix, std::int64_t rows, std::int64_t columns) const {
    return {matrix.data,
            copier.from(matrix, rows - 1, columns - 1).data - matrix.data + element_bytes(precision)};
}

std::int64_t Workshop::block_for(std::int64_t rows, std::int64_t columns) const {
    const std::int64_t longest = std::max(rows, columns);
    return uses_accelerators() ? std::min<std::int64_t>(kinds::usual_block(columns), longest) : longest;
}

void Workshop::run(const ops::factor::Draft& draft, const execute::HostStores& stores) {
    const auto fitted = [&](const std::vector<double>& shares) {
        std::vector<ops::DeviceBudget> budgets;
        for (const execute::Unit& unit : machine_) {
            budgets.push_back(ops::budget_of(unit, shares[unit.index]));
        }
        return std::make_shared<execute::Job>(ops::factor::fit_schedule(machine_, budgets, draft), stores);
    };
    std::shared_ptr<execute::Job> job;
    try {
        job = fitted(shares_);
    } catch (const Unsuitable&) {
        std::vector<double> alone(shares_.size());
        alone[std::ranges::max_element(shares_) - shares_.begin()] = 1;
        if (alone == shares_) {
            throw;
        }
        job = fitted(alone);
    }
    ops::factor::FactorTrial(machine_, job, Route::staged, LaunchOrder::listed, nullptr)
        .execute(execute::Purpose::sample);
    for (const schedule::Task& task : job->graph().tasks()) {
        flops_done_[task.device] += task.copies() ? 0 : task.amount();
    }
}

void Workshop::require_ordinary(Matrix matrix, Area area, bool iterates) const {
    if (!uses_accelerators() && !iterates) {
        return;
    }
    const double largest = copier.largest(matrix, area);
    if (!std::isfinite(largest)) {
        throw Refusal(Fate::doubtful, "the matrix holds NaN or infinity");
    }
    // The bounds beyond which LAPACK scales a matrix.
    const double tiniest = real_precision(precision) == Precision::f64 ? std::numeric_limits<double>::min()
                                                                       : std::numeric_limits<float>::min();
    const double least = std::sqrt(tiniest / epsilon());
    if (uses_accelerators() && (largest < least || largest > 1 / least)) {
        throw Refusal(Fate::doubtful, "the matrix is zero, or near underflow or overflow");
    }
}

void Workshop::require_finite(Matrix result, Area area) const {
    if (uses_accelerators() && !std::isfinite(copier.largest(result, area))) {
        throw Refusal(Fate::doubtful, "the result holds NaN or infinity");
    }
}

double Workshop::epsilon() const {
    return real_precision(precision) == Precision::f64 ? std::numeric_limits<double>::epsilon()
                                                       : std::numeric_limits<float>::epsilon();
}

} // namespace splitpoint::offload
