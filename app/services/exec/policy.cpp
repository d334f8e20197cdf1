#include "app/services/exec/policy.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/differences.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::exec {
namespace {

/// The routines that likeness_of leads to each basis.
std::string_view routines_of(Basis basis) {
    constexpr std::array<std::string_view, offload::basis_count> lists{
        "gemm, symm and trmm",
        "syrk",
        "trsm, getrs, getri, potrs and potri, and gesv and posv with many right-hand sides",
        "getrf, and gesv with few right-hand sides",
        "potrf, and posv with few right-hand sides",
        "geqrf and orgqr",
        "syev, syevd and syevr",
        "syev, syevd and syevr, without vectors",
        "gesdd and gesvd",
        "gesdd and gesvd, without vectors"};
    return lists.at(static_cast<std::size_t>(basis));
}

/// Empty if the precision has no rule.
std::string precision_sentences(const Policy& policy, Precision precision) {
    std::vector<std::string> offloaded;
    std::vector<std::string> staying;
    std::vector<std::string> unmeasured;
    for (const Basis basis : policy_bases) {
        const auto is_of = [&](const Rule& rule) {
            return rule.basis == basis && rule.precision == precision;
        };
        const auto first = std::ranges::find_if(
            policy.rules, [&](const Rule& rule) { return is_of(rule) && policy.offloads(rule); });
        if (first != policy.rules.end()) {
            offloaded.push_back(fmt::format("{} from {}{}", basis_text(basis),
                                            offloaded.empty() ? "size " : "", format_shape(first->size)));
        } else {
            (std::ranges::any_of(policy.rules, is_of) ? staying : unmeasured).push_back(basis_text(basis));
        }
    }
    if (unmeasured.size() == policy_bases.size()) {
        return "";
    }
    return joined(
        {fmt::format("In {}, Splitpoint takes {}.", name_of(precision),
                     offloaded.empty() ? "nothing" : analysis::listed(offloaded)),
         staying.empty() ? "" : "No measured size gains enough for " + analysis::listed(staying) + ".",
         unmeasured.empty()      ? ""
         : unmeasured.size() > 4 ? "Nothing else has been measured."
                                 : "Not measured: " + analysis::listed(unmeasured) + "."},
        " ");
}

} // namespace

double work_at(Basis basis, const Shape& size) {
    return gemm_flops(offload::Likeness{basis, size}.product());
}

bool reaches(Basis basis, const Shape& size, const Shape& rule_size) {
    const auto intensity = [basis](const Shape& of) {
        return offload::intensity_of(offload::Likeness{basis, of}.product());
    };
    return work_at(basis, size) >= work_at(basis, rule_size) && intensity(size) >= intensity(rule_size);
}

std::string basis_text(Basis basis) {
    return std::string(workload_of(basis)) + (is_values_only(basis) ? " without vectors" : "");
}

std::string subjects_text(const std::vector<Subject>& subjects) {
    std::vector<std::string> parts;
    for (const Precision precision : policy_precisions) {
        std::vector<std::string> names;
        for (const Basis basis : policy_bases) {
            if (std::ranges::count(subjects, Subject{basis, precision}) > 0) {
                names.push_back(basis_text(basis));
            }
        }
        if (!names.empty()) {
            parts.push_back(fmt::format("{} in {}", analysis::listed(names), name_of(precision)));
        }
    }
    return joined(parts, "; ");
}

std::string lack_of(const DeviceInfo& device, const Subject& subject) {
    if (device.unsupported.contains(subject.precision)) {
        return fmt::format("{} has no {}", device.id, name_of(subject.precision));
    }
    // Those are whole calls of cuSOLVER.
    return device_kind(device.id) == DeviceKind::opencl &&
                   kind_of(plan_of(subject.basis, subject.precision)).indivisible
               ? fmt::format("{} has no {}", device.id, workload_of(subject.basis))
               : "";
}

bool emulates(const Policy& policy) {
    return std::ranges::count(policy.rules, Method::emulated, &Rule::method) > 0;
}

Plan with_emulation(Plan plan, std::optional<double> emulation) {
    if (emulation) {
        plan.methods = {Method::native, Method::emulated};
        kinds::accuracy.set(plan, Scalar(*emulation));
    }
    return plan;
}

std::string emulation_flags(std::optional<double> emulation) {
    if (!emulation) {
        return "";
    }
    return " --methods native,emulated" + (*emulation == 0 ? "" : " --accuracy " + spell_scalar(*emulation));
}

std::optional<std::string> misfit_of(const Policy& policy, const Hardware& hardware) {
    try {
        require_devices(hardware, policy.devices);
    } catch (const InputError& error) {
        return printable(error.what());
    }
    if (policy.hardware) {
        const auto differences = analysis::hardware_differences(*policy.hardware, hardware, policy.devices);
        if (!differences.empty()) {
            const auto& [what, before, after] = differences.front();
            return fmt::format("the policy is for other hardware ({}: {} there, {} here)", what, before,
                               after);
        }
    }
    return std::nullopt;
}

std::string division_text(const Policy& policy, const Rule& rule) {
    if (!policy.offloads(rule)) {
        return rule.basis <= Basis::trsm ? "the program's BLAS" : "the program's LAPACK";
    }
    std::string text;
    for (std::size_t device = 0; device < policy.devices.size(); ++device) {
        if (const double share = rule.shares[device]; share > 0) {
            text += (text.empty() ? "" : ", ") + policy.devices[device];
            text += share < 1 ? " " + format_share(share) : "";
        }
    }
    return rule.method == Method::emulated ? text + ", emulated" + accuracy_phrase(rule.accuracy) : text;
}

tables::Table rules_table(const Policy& policy) {
    tables::Table table{
        .columns = {{"workload"},
                    {"precision"},
                    tables::numbers("from size"),
                    {"computed by"},
                    explained(tables::numbers("gain"), "How many times as fast as the CPU offloading was"),
                    tables::numbers("run")}};
    for (const Rule& rule : policy.rules) {
        table
            .add({basis_text(rule.basis), std::string(name_of(rule.precision)), format_shape(rule.size),
                  division_text(policy, rule),
                  rule.gain ? fmt::format("{:.{}f}x", *rule.gain, *rule.gain < 2 ? 2 : 1) : "",
                  rule.run ? std::to_string(*rule.run) : ""})
            .tip = fmt::format("For {}", routines_of(rule.basis));
    }
    return table;
}

std::string policy_sentences(const Policy& policy) {
    std::vector<std::string> lines;
    for (const Precision precision : policy_precisions) {
        const std::string line = precision_sentences(policy, precision);
        lines.push_back(line.empty() && !is_complex(precision)
                            ? fmt::format("In {}, nothing has been measured.", name_of(precision))
                            : line);
    }
    if (const auto first = std::ranges::find(policy.rules, Method::emulated, &Rule::method);
        first != policy.rules.end()) {
        lines.push_back(fmt::format("The smallest size that is emulated{} is {}.",
                                    accuracy_phrase(first->accuracy), format_shape(first->size)));
    }
    return joined(lines, "\n");
}

} // namespace splitpoint::exec
