#pragma once

#include "engine/core/policy/policy.hpp"
#include "engine/results/tables/table.hpp"

/// A policy as the front ends see it.
namespace splitpoint::exec {

bool emulates(const Policy& policy);

/// What a policy that may emulate to this accuracy asks of a run, or of itself.
Plan with_emulation(Plan plan, std::optional<double> emulation);

/// The same as flags, each after a blank.
std::string emulation_flags(std::optional<double> emulation);

/// Why the policy is not for this machine, as a clause; or nothing.
std::optional<std::string> misfit_of(const Policy& policy, const Hardware& hardware);

/// `cpu 25%, cuda:0 75%`, `cuda:0, emulated`, or `the program's BLAS`.
std::string division_text(const Policy& policy, const Rule& rule);

tables::Table rules_table(const Policy& policy);

} // namespace splitpoint::exec
