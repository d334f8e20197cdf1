#pragma once

#include "engine/ops/gemm/operands.hpp"
#include "engine/ops/split/divider.hpp"

/// C = alpha op(A) op(B) + beta C, divided among devices by pieces of C.
namespace splitpoint::ops::gemm {

/// The operands must outlive it.
Divider divider_of(Operands& operands, const Plan& plan, execute::Machine& machine,
                   const std::optional<Emulation>& emulation = std::nullopt);

void resolve(Plan& plan);
double needed_bytes(const Plan& plan, const Shape& shape);
std::unique_ptr<Problem> make_problem(const Plan& plan, const Shape& shape, execute::Machine& machine);

} // namespace splitpoint::ops::gemm
