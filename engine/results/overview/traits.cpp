#include "engine/results/overview/traits.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/differences.hpp"
#include "kernels/api/slices.hpp"

#include <algorithm>
#include <cmath>

namespace splitpoint::overview {
namespace {

using Kind = Trait::Kind;

Level word_level(std::string_view word, const std::string& lead = {}) {
    const std::string text = printable(word);
    return {text, text.empty() ? "" : lead + text};
}

Level unremarkable(Level level) {
    level.is_unremarkable = true;
    return level;
}

template <class Enum>
Level named_level(Enum value) {
    const std::string text(splitpoint::name_of(value));
    return {text, text, static_cast<double>(value)};
}

Level precision_level(const Run& run) {
    const bool guessed =
        std::ranges::count(run.warnings, analysis::unknown_precision_code, &Warning::code) > 0;
    return guessed ? Level{} : named_level(run.plan.precision);
}

Level memory_level(const Run& run) {
    const bool unstated = analysis::is_table(run) && run.plan.memory == Plan{}.memory;
    return unstated ? Level{} : named_level(run.plan.memory);
}

/// Slices count as their whole device, as their size is a trait of its own.
Level devices_level(const Run& run) {
    std::vector<std::string> ids;
    ids.reserve(run.plan.devices.size());
    for (const std::string& id : run.plan.devices) {
        ids.push_back(printable(kernels::whole_device_of(id)));
    }
    return {joined(ids, ","), joined(ids, " + ")};
}

std::vector<std::string> accelerators_of(const Run& run) {
    std::vector<std::string> ids = run.plan.devices;
    std::erase(ids, cpu_id);
    return ids;
}

const DeviceInfo* whole_device_in(const Run& run, const std::string& id) {
    return device_in(run, std::string(kernels::whole_device_of(id)));
}

Level slice_level(const Run& run) {
    const std::vector<std::string> ids = accelerators_of(run);
    if (ids.empty()) {
        return {};
    }
    if (std::ranges::none_of(ids, kernels::is_slice)) {
        const DeviceInfo* whole = ids.size() == 1 ? whole_device_in(run, ids.front()) : nullptr;
        const int units = whole != nullptr ? whole->compute_units : 0;
        return {"whole", "whole device", units > 0 ? units : HUGE_VAL, units > 0, true};
    }
    std::vector<std::string> sizes;
    double units = 0;
    for (const std::string& id : ids) {
        sizes.push_back(kernels::is_slice(id) ? std::to_string(kernels::slice_size_of(id)) : "whole");
        units += kernels::slice_size_of(id);
    }
    const std::string text = joined(sizes, "+");
    return {text, (ids.size() == 1 ? "slice of " : "slices of ") + text, units, ids.size() == 1};
}

Level cap_level(const Run& run) {
    const std::int64_t bytes = run.plan.device_memory_bytes;
    if (bytes == 0) {
        return analysis::is_table(run) ? Level{} : Level{"all", "no memory cap", HUGE_VAL, false, true};
    }
    return {spell_bytes(bytes), spell_bytes(bytes) + " cap", static_cast<double>(bytes), true};
}

Level threads_level(const Run& run) {
    const int threads = run.plan.threads;
    return threads > 0 ? Level{std::to_string(threads), counted(threads, "thread"),
                               static_cast<double>(threads), true}
                       : Level{};
}

Level methods_level(const Run& run) {
    if (allows_emulation(run.plan)) {
        return word_level(methods_phrase(run.plan));
    }
    const bool has_choice = find_method(run.plan, Method::emulated) != nullptr && !analysis::is_table(run);
    return has_choice ? unremarkable(word_level("native")) : Level{};
}

Trait option_trait(const WorkloadOption& option) {
    const PlanOption& spelled = plan_option(option.key);
    std::string title(option.key);
    std::ranges::replace(title, '_', ' ');
    const auto level_in = [&option, &spelled, title](const Run& run) {
        const WorkloadKind* kind = find_kind(run.plan.workload);
        if (kind == nullptr || !takes_option(*kind, option.key)) {
            return Level{};
        }
        const OptionValue& value = option.value_in(run.plan);
        // An accuracy of 0 is that of native arithmetic.
        const bool is_hinted =
            value == option.usual && std::holds_alternative<Scalar>(value) && !option.hint.empty();
        const std::string text = is_hinted ? std::string(option.hint) : spelled.get(run.plan);
        Level level = word_level(text.empty() ? "default" : text, title + " ");
        level.is_unremarkable =
            value == option.usual && (option.role != WorkloadOption::Role::size || text.empty());
        if (const bool* on = std::get_if<bool>(&value)) {
            level.phrase = *on ? title : "no " + title;
        } else if (const auto* count = std::get_if<std::int64_t>(&value)) {
            level.order = static_cast<double>(*count);
            level.is_number = *count > 0;
        }
        return level;
    };
    return {spelled.flag().substr(2), title,
            std::holds_alternative<std::int64_t>(option.usual) ? Kind::quantity : Kind::choice, level_in};
}

Level operands_level(const Run& run) {
    const auto name = [](const std::string& file) { return file.substr(file.rfind('/') + 1); };
    return run.plan.a_file.empty()
               ? unremarkable({"random", "random operands"})
               : word_level(joined({name(run.plan.a_file), name(run.plan.b_file)}, " and "));
}

/// What the run's accelerators say of themselves, without repeats.
std::string of_accelerators(const Run& run, std::string DeviceInfo::*fact) {
    std::vector<std::string> facts;
    for (const std::string& id : accelerators_of(run)) {
        if (const DeviceInfo* device = whole_device_in(run, id);
            device != nullptr && std::ranges::count(facts, device->*fact) == 0) {
            facts.push_back(device->*fact);
        }
    }
    return joined(facts, " + ");
}

Level blas_level(const Run& run) {
    const DeviceInfo* cpu = device_in(run, cpu_id);
    if (cpu == nullptr) {
        return {};
    }
    const std::string kernel = cpu->kernel.substr(0, cpu->kernel.find(analysis::int8_units_lead));
    return unremarkable(word_level(joined({cpu->library, kernel}, " ")));
}

std::vector<Trait> list_traits() {
    using R = const Run&;
    std::vector<Trait> all{
        {"workload", "workload", Kind::choice, [](R run) { return word_level(run.plan.workload); }},
        {"precision", "precision", Kind::choice, precision_level},
        {"memory", "memory", Kind::choice, memory_level},
        {"devices", "devices", Kind::choice, devices_level},
        {"slice", "slice size", Kind::quantity, slice_level},
        {"device-memory", "device memory", Kind::quantity, cap_level},
        {"threads", "threads", Kind::quantity, threads_level},
        {"methods", "methods", Kind::choice, methods_level}};
    for (const WorkloadOption* option : workload_options()) {
        all.push_back(option_trait(*option));
    }
    all.insert(
        all.end(),
        {{"operands", "operands", Kind::choice, operands_level},
         {"host", "host", Kind::choice,
          [](R run) { return unremarkable(word_level(run.hardware ? run.hardware->host : "", "on ")); }},
         {"gpu", "GPU", Kind::circumstance,
          [](R run) { return word_level(of_accelerators(run, &DeviceInfo::name)); }},
         {"cpu", "CPU", Kind::circumstance,
          [](R run) { return unremarkable(word_level(run.hardware ? run.hardware->cpu.model : "")); }},
         {"driver", "driver", Kind::circumstance,
          [](R run) {
              return unremarkable(word_level(of_accelerators(run, &DeviceInfo::driver), "driver "));
          }},
         {"blas", "BLAS", Kind::circumstance, blas_level}});
    return all;
}

} // namespace

RunList list_of(const std::vector<Run>& runs) {
    RunList list(runs.size());
    std::ranges::transform(runs, list.begin(), [](const Run& run) { return &run; });
    return list;
}

bool is_one_grid(const RunList& runs) {
    return runs.size() > 1 && std::ranges::all_of(runs, [&](const Run* run) {
               return analysis::are_of_one_grid(*runs.front(), *run);
           });
}

const std::vector<Trait>& traits() {
    static const std::vector<Trait> all = list_traits();
    return all;
}

bool vary(const std::vector<Level>& levels) {
    const auto known = std::ranges::find_if(levels, [](const Level& level) { return !level.text.empty(); });
    return std::any_of(known, levels.end(),
                       [&](const Level& level) { return !level.text.empty() && level.text != known->text; });
}

std::vector<Level> levels_in(const RunList& runs, const Trait& trait) {
    std::vector<Level> levels(runs.size());
    std::ranges::transform(runs, levels.begin(), [&](const Run* run) { return trait.level_in(*run); });
    return levels;
}

} // namespace splitpoint::overview
