#pragma once

#include "engine/core/types/run.hpp"
#include "engine/results/tables/table.hpp"

#include <array>
#include <filesystem>
#include <string_view>

/// Which of a program's products go through the engine, and how they are divided.
namespace splitpoint::exec {

/// Those of BLAS.
inline constexpr std::array policy_precisions{Precision::f64, Precision::f32, Precision::c128,
                                              Precision::c64};

/// For products with at least the work of `size`, and as much work for each element. The nearest rule
/// applies.
struct Rule {
    Precision precision = Precision::f64;
    Shape size;
    Shares shares;                  ///< One for each of the policy's devices.
    std::optional<RunId> run;       ///< What it rests on.
    Method method = Method::native; ///< Of the accelerators. The CPU's piece goes to the program's BLAS.
    double accuracy = 0;            ///< Of emulation; 0 for that of native arithmetic.

    bool operator==(const Rule&) const = default;
};

struct Policy {
    std::optional<Hardware> hardware; ///< Absent in one that is meant for any machine.
    std::vector<std::string> devices;
    std::vector<Rule> rules;

    /// Whether the rule gives an accelerator any work.
    bool offloads(const Rule& rule) const;

    bool operator==(const Policy&) const = default;
};

/// Every product, however small, at one division of the work. With `emulation`, which is an accuracy, those
/// in f64 are emulated.
Policy forced_policy(const std::vector<std::string>& devices, const Shares& shares,
                     std::optional<double> emulation = {});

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

std::string policy_text(const Policy& policy);

/// Both throw InputError.
Policy parse_policy(std::string_view text);
Policy read_policy(const std::filesystem::path& file);

} // namespace splitpoint::exec
