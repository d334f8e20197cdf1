#include "engine/ops/factor/problem.hpp"

#include "engine/core/plan/workloads/factorization.hpp"
#include "engine/ops/factor/planner.hpp"

#include <cstring>

namespace splitpoint::ops::factor {
namespace {

/// How many columns arrive in the time of one step depends on the link and the GPU, so these are raced.
/// The first two suit a fast card and a slow one.
constexpr std::array arrival_variants{2, static_cast<int>(kinds::most_block_columns), 1, 4};

Panels panels_of(Method method) {
    if (method == Method::cpu_panels) {
        return Panels::on_processor;
    }
    return method == Method::gpu_panels ? Panels::on_accelerator : Panels::on_owner;
}

/// Enough for any block size: a record has under four integers for each of its columns, and the last may be
/// nearly empty. A tau is no larger.
std::int64_t most_record_bytes(std::int64_t columns) {
    return 4 * (4 * columns + 8);
}

} // namespace

FactorProblem::FactorProblem(Factorization factorization, const Plan& plan, const Shape& shape,
                             execute::Machine& machine, std::int64_t right_sides)
    : BlockedProblem(plan, shape, machine, arrival_variants.size()), factorization_(factorization),
      matrix_({shape.m, shape.n > 0 ? shape.n : shape.m,
               factorization == Factorization::cholesky ? Pattern::definite : Pattern::general},
              plan, machine),
      right_sides_(right_sides == 0
                       ? std::nullopt
                       : std::optional<Matrix>(
                             std::in_place, Contents{.rows = shape.m, .columns = right_sides, .is_b = true},
                             plan, machine)),
      records_(machine, most_record_bytes(matrix_.columns()), plan.memory != MemoryMode::pageable),
      residual_(factorization, plan, matrix_, right_sides_, machine.helpers()), latest_(blocking_for({})) {}

std::vector<Warning> FactorProblem::labels() const {
    const execute::HostMemory& factors = matrix_.result().memory();
    std::vector<Warning> labels =
        pinning_labels({&factors, right_sides_ ? &right_sides_->result().memory() : &factors});
    if (residual_.is_weak()) {
        labels.push_back({"weakly-verified", "Rounding could be as large as this matrix, so the check of its "
                                             "factors says little. Look at the error, or use f64."});
    }
    return labels;
}

schedule::Schedule FactorProblem::draft(const Configuration& configuration,
                                        const std::vector<DeviceBudget>& devices) const {
    return plan_factorization(
        {.factorization = factorization_,
         .precision = plan_.precision,
         .blocking = blocking_for(configuration),
         .host_stride = matrix_.rows(),
         .right_sides = right_sides_ ? configuration.part_of(right_sides_->columns()) : 0,
         .right_sides_stride = matrix_.rows(),
         .panels = panels_of(configuration.setting.method),
         .arrivals = arrival_variants.at(configuration.variant),
         .resident = plan_.memory == MemoryMode::resident},
        devices);
}

execute::HostStores FactorProblem::stores() const {
    return {matrix_.store(), records_.store(), right_sides_ ? right_sides_->store() : kernels::HostBuffer()};
}

void FactorProblem::reset(const Configuration& configuration, Purpose /*purpose*/) {
    latest_ = blocking_for(configuration);
    matrix_.restore(latest_.breadth);
    if (right_sides_) {
        right_sides_->restore(configuration.part_of(right_sides_->columns()));
    }
    std::memset(records_.data(), 0xFF, records_.bytes());
}

Blocking FactorProblem::blocking_for(const Configuration& configuration) const {
    return Blocking::along_diagonal(
        configuration.part_of(matrix_.rows()), configuration.part_of(matrix_.columns()),
        configuration.block_for(matrix_.columns(), std::max(matrix_.rows(), matrix_.columns())));
}

} // namespace splitpoint::ops::factor
