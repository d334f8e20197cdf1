#pragma once

#include "engine/core/policy/policy.hpp"
#include "engine/results/tables/table.hpp"

/// A policy as the front ends see it.
namespace splitpoint::exec {

/// What one run of tuning measures, and one line of rules is about.
struct Subject {
    Basis basis = Basis::gemm;
    Precision precision = Precision::f64;

    bool operator==(const Subject&) const = default;
};

/// By which the sizes of one basis are put in order.
double work_at(Basis basis, const Shape& size);

/// Whether a call at one size reaches the rule of another.
bool reaches(Basis basis, const Shape& size, const Shape& rule_size);

/// "lu", "eigh without vectors"
std::string basis_text(Basis basis);

/// "gemm and lu in f64; gemm in c128"
std::string subjects_text(const std::vector<Subject>& subjects);

/// Why the accelerator could never take such calls, as a clause; or empty.
std::string lack_of(const DeviceInfo& device, const Subject& subject);

bool emulates(const Policy& policy);

/// What a policy that may emulate to this accuracy asks of a run, or of itself.
Plan with_emulation(Plan plan, std::optional<double> emulation);

/// The same as flags, each after a blank.
std::string emulation_flags(std::optional<double> emulation);

/// Why the policy is not for this machine, as a clause; or nothing.
std::optional<std::string> misfit_of(const Policy& policy, const Hardware& hardware);

/// `cpu 25%, cuda:0 75%`, `cuda:0, emulated`, or `the program's BLAS` or LAPACK.
std::string division_text(const Policy& policy, const Rule& rule);

tables::Table rules_table(const Policy& policy);

/// For each precision, a line on where offloading begins, and one on where emulation does.
std::string policy_sentences(const Policy& policy);

} // namespace splitpoint::exec
