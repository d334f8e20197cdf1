#pragma once

#include "engine/core/protocol/operation.hpp"
#include "engine/core/types/run.hpp"

#include <array>
#include <filesystem>
#include <string_view>

namespace splitpoint::offload {
struct Orders;
}

/// Which of a program's calls go through the engine, and how they are divided.
namespace splitpoint::exec {

using offload::Basis;

/// Those of BLAS.
inline constexpr std::array policy_precisions{Precision::f64, Precision::f32, Precision::c128,
                                              Precision::c64};

inline constexpr std::array<Basis, offload::basis_count> policy_bases{
    Basis::gemm, Basis::syrk, Basis::trsm,        Basis::lu,  Basis::cholesky,
    Basis::qr,   Basis::eigh, Basis::eigh_values, Basis::svd, Basis::svd_values};

/// A program's BLAS and threads are not those that were measured, so a smaller gain may not survive there.
inline constexpr double least_gain = 1.1;

/// For calls of its basis with at least the work of `size`, and as much work for each element. The nearest
/// rule applies.
struct Rule {
    Precision precision = Precision::f64;
    Shape size;                     ///< As a plan of the basis has it.
    Shares shares;                  ///< One for each of the policy's devices.
    std::optional<RunId> run;       ///< What it rests on.
    Method method = Method::native; ///< Of the accelerators. The CPU's piece goes to the program's BLAS.
    double accuracy = 0;            ///< Of emulation; 0 for that of native arithmetic.
    Basis basis = Basis::gemm;
    /// How many times as fast as the CPU offloading was, with what it costs in a program.
    std::optional<double> gain;

    bool operator==(const Rule&) const = default;
};

struct Policy {
    std::optional<Hardware> hardware; ///< Absent in one that is meant for any machine.
    std::vector<std::string> devices;
    std::vector<Rule> rules; ///< Those of gemm first.

    /// Whether the rule gives an accelerator any work.
    bool offloads(const Rule& rule) const;

    bool operator==(const Policy&) const = default;
};

std::string_view workload_of(Basis basis);
bool is_values_only(Basis basis);

/// Nothing for a workload on which no rule can rest, or which cannot do without vectors.
std::optional<Basis> basis_named(std::string_view workload, bool values_only);

/// The basis's workload on pageable memory, which is what programs have. It has no sizes or devices yet.
Plan plan_of(Basis basis, Precision precision);

/// Every call, however small, at one division of the work. With `emulation`, which is an accuracy, products
/// in f64 are emulated.
Policy forced_policy(const std::vector<std::string>& devices, const Shares& shares,
                     std::optional<double> emulation = {});

/// Gives orders that have none yet the policy's devices and rules.
void post_policy(const Policy& policy, offload::Orders& orders);

std::string policy_text(const Policy& policy);

/// Both throw InputError.
Policy parse_policy(std::string_view text);
Policy read_policy(const std::filesystem::path& file);

} // namespace splitpoint::exec
