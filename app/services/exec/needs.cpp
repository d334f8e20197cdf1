#include "app/services/exec/needs.hpp"

#include "app/services/exec/extrapolation.hpp"
#include "app/services/exec/forecast.hpp"
#include "app/services/exec/reasons.hpp"
#include "engine/core/plan/workloads/kind.hpp"

#include <algorithm>
#include <map>
#include <memory>

namespace splitpoint::exec {
namespace {

/// Of the time in calls that may gain. Where those become ten times as fast, a hundredth matters.
constexpr double negligible_part = 0.002;
constexpr double seconds_for_a_size = 4;
constexpr std::size_t essential_subjects = 9;
constexpr std::int64_t general_side = 4096;

/// Calls of nearly one shape. Each side is the least among them, so that all reach its rule.
struct ShapeClass {
    Subject subject;
    Shape least;
    double seconds = 0;
    double work = 0; ///< That the program's library did in them.
    double waste = 1;
};

/// The most seconds first.
std::vector<ShapeClass> shape_classes(const Profile& profile) {
    std::map<std::tuple<Basis, Precision, std::array<int, 3>>, ShapeClass> by_key;
    for (const CallGroup& calls : profile.calls) {
        const std::optional<offload::Likeness> like = profiles::likeness_of(calls);
        if (!like || !is_worth_measuring(calls)) {
            continue;
        }
        ShapeClass& alike = by_key
                                .try_emplace({like->basis, calls.precision, class_of(like->size)},
                                             ShapeClass{{like->basis, calls.precision}, like->size})
                                .first->second;
        for (const auto side : {&Shape::m, &Shape::n, &Shape::k}) {
            alike.least.*side = std::min(alike.least.*side, like->size.*side);
        }
        alike.seconds += calls.seconds;
        alike.work +=
            static_cast<double>(calls.count) * work_at(like->basis, like->size) * like->times / like->waste;
        alike.waste = std::max(alike.waste, like->waste);
    }
    std::vector<ShapeClass> classes;
    classes.reserve(by_key.size());
    for (const auto& [key, alike] : by_key) {
        classes.push_back(alike);
    }
    std::ranges::stable_sort(classes, std::greater{}, &ShapeClass::seconds);
    return classes;
}

/// A first guess at the CPU's rate in a product. The peak that it reports is only a distant bound.
double cpu_flops(const Hardware& hardware, Precision precision) {
    constexpr double f64_flops_of_a_core = 35e9;
    return (real_precision(precision) == Precision::f64 ? 1 : 2) * f64_flops_of_a_core *
           std::max(hardware.cpu.usable_cores, 1);
}

/// And at the part of that which it reaches, in the operations that each workload counts.
double cpu_efficiency(Basis basis) {
    constexpr std::array<double, offload::basis_count> parts{1,    1,    0.8,  0.5,  0.5,
                                                             0.13, 0.09, 0.06, 0.04, 0.04};
    return parts.at(static_cast<std::size_t>(basis));
}

/// Whether the policy has sizes of it to either side of where offloading may begin.
bool is_well_measured(const Policy& policy, const Subject& subject) {
    int count = 0;
    bool is_high = false;
    for (const Rule& rule : policy.rules) {
        if (Subject{rule.basis, rule.precision} == subject) {
            ++count;
            is_high = is_high || policy.offloads(rule) || rule.size.m >= general_side / 8;
        }
    }
    return count > 1 && is_high;
}

} // namespace

std::vector<Need> program_needs(const Profile& profile, double limit_s, const Policy& known) {
    const std::vector<ShapeClass> classes = shape_classes(profile);
    double total_s = 0;
    for (const ShapeClass& alike : classes) {
        total_s += alike.seconds;
    }
    std::vector<Need> needs;
    double room = limit_s / seconds_for_a_size;
    for (const bool adds_subjects : {true, false}) {
        for (const ShapeClass& alike : classes) {
            const Basis basis = alike.subject.basis;
            const double work = work_at(basis, alike.least);
            const WantedSize wanted{alike.least, alike.seconds * work / alike.work, alike.waste};
            const auto covers = [&](const WantedSize& other) {
                return reaches(basis, alike.least, other.size) &&
                       work <= far_more_work * work_at(basis, other.size);
            };
            const auto need = std::ranges::find(needs, alike.subject, &Need::subject);
            if (alike.seconds < negligible_part * total_s) {
                break;
            }
            if (need == needs.end()) {
                needs.push_back({alike.subject, {wanted}});
                --room;
            } else if (!adds_subjects && room >= 1 && std::ranges::none_of(need->sizes, covers)) {
                need->sizes.push_back(wanted);
                --room;
            }
        }
    }
    const auto orders = std::make_unique<offload::Orders>();
    post_policy(known, *orders);
    std::stable_partition(needs.begin(), needs.end(), [&](const Need& need) {
        return std::ranges::any_of(need.sizes, [&](const WantedSize& wanted) {
            return is_unmeasured(*orders, need.subject.precision,
                                 {need.subject.basis, wanted.size, 1, wanted.waste});
        });
    });
    return needs;
}

std::vector<Need> general_needs(const Hardware& hardware, const DeviceInfo& accelerator,
                                const Policy& known) {
    using enum Basis;
    std::vector<Subject> subjects;
    const auto add = [&](Precision precision, std::initializer_list<Basis> bases) {
        for (const Basis basis : bases) {
            subjects.push_back({basis, precision});
        }
    };
    // NumPy factors and decomposes even an f32 matrix in f64.
    add(Precision::f64, {gemm, eigh, svd, qr, lu, trsm, cholesky, syrk});
    add(Precision::c128, {gemm});
    add(Precision::f32, {gemm});
    add(Precision::f64, {eigh_values, svd_values});
    add(Precision::f32, {syrk, eigh, svd, qr, lu, trsm, cholesky, eigh_values, svd_values});
    // A GPU that multiplies slower than the CPU can win only what the CPU does badly, or a share of a
    // product.
    std::stable_partition(subjects.begin(), subjects.end(), [&](const Subject& subject) {
        return subject.basis == gemm || cpu_efficiency(subject.basis) < 0.2 ||
               peak_ratio(hardware, accelerator, subject.precision).value_or(0) < 1;
    });
    std::stable_partition(subjects.begin(), subjects.end(),
                          [&](const Subject& each) { return !is_well_measured(known, each); });
    std::vector<Need> needs;
    for (const Subject& subject : subjects) {
        if (!lack_of(accelerator, subject).empty()) {
            continue;
        }
        Plan plan = plan_of(subject.basis, subject.precision);
        plan.sizes = {{general_side, general_side, general_side}};
        const Shape size = fitted(plan).sizes.front();
        const double rate = cpu_flops(hardware, subject.precision) * cpu_efficiency(subject.basis);
        needs.push_back(
            {subject, {{size, flops_of(plan, size) / rate}}, true, needs.size() < essential_subjects});
    }
    return needs;
}

std::optional<double> peak_ratio(const Hardware& hardware, const DeviceInfo& accelerator,
                                 Precision precision) {
    const double peak = peak_flops(accelerator, precision);
    return peak > 0 ? std::optional(cpu_flops(hardware, precision) / peak) : std::nullopt;
}

} // namespace splitpoint::exec
