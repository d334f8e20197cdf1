#include "engine/results/charts/describe.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/results/analysis/device_order.hpp"
#include "engine/results/charts/describe_profile.hpp"
#include "engine/results/charts/parts.hpp"

#include <algorithm>
#include <list>

namespace splitpoint::plots {
namespace {

bool shares_vary(const Run* run) {
    std::map<Shape, std::vector<double>> first;
    return std::ranges::any_of(run->points, [&](const Point& point) {
        const Setting& setting = point.setting;
        return setting.strategy == Strategy::static_split && !setting.shares.empty() &&
               first.try_emplace(setting.shape, setting.shares).first->second != setting.shares;
    });
}

/// Such as an imported table of times by size, which the Shares view has no place for.
bool lacks_shares(const Run* run) {
    return !run->points.empty() && std::ranges::none_of(run->points, has_share);
}

/// Work that cannot be split has no curve of shares.
bool compares_devices_by_size(const Run* run) {
    const WorkloadKind* kind = find_kind(run->plan.workload);
    return kind != nullptr && kind->indivisible && run->plan.sizes.size() > 1;
}

/// The run whose devices give the shares of an overlay their meaning: the first that has several.
const Run& leading_run(const RunList& runs) {
    const auto found =
        std::ranges::find_if(runs, [](const Run* run) { return run->plan.devices.size() > 1; });
    return found == runs.end() ? *runs.front() : **found;
}

bool takes_shortcuts(const Run* run) {
    return std::ranges::any_of(run->points, [&](const Point& point) {
        return is_usable(point) && is_shortcut(run->plan, method_that_ran(point));
    });
}

/// Says what a rate counts where that is not floating-point operations that were done.
void name_rate(Chart& chart, const RunList& runs, Scale scale) {
    Axis& axis = chart.colour ? *chart.colour : chart.y;
    if (chart.integers) {
        axis.title = "Rate (GOP/s)";
    } else if (std::ranges::any_of(runs, takes_shortcuts)) {
        axis.title = "Equivalent rate (GFLOP/s)";
        const auto emulates = [](const Run* run) {
            return may_ask_for_emulation(run->plan) && takes_shortcuts(run);
        };
        add_remark(chart,
                   std::ranges::any_of(runs, emulates)
                       ? "Emulation is credited with the operations of native f64"
                       : "A method that saves arithmetic is credited with the operations that it saves");
        // Such rates lie as far apart as their times.
        axis.log =
            axis.log || (!chart.colour && metric_axis(Metric::relative, scale, drawn_range(chart)).log);
    }
}

Chart describe_view(const RunList& runs, const ChartOptions& options, View view) {
    const Metric metric = options.metric.value_or(default_metric(view));
    switch (view) {
    case View::shares:
        break;
    case View::chunks:
        return describe_chunks(runs, options, metric);
    case View::blocks:
        return describe_blocks(runs, options, metric);
    case View::heat_map:
        return describe_heat_map({runs.front()}, options, metric);
    case View::sizes:
        return describe_sizes(runs, options, metric);
    case View::best_share:
        return describe_best_share(runs);
    case View::timeline:
        return describe_timeline(*runs.front(), options);
    case View::reuse:
        return describe_reuse(*runs.front(), options);
    case View::tradeoff:
        return describe_tradeoff(*runs.front(), options);
    }
    return describe_shares(runs, options, metric);
}

} // namespace

View default_view(const RunList& runs) {
    if (std::ranges::any_of(runs, lacks_shares) || std::ranges::any_of(runs, compares_devices_by_size)) {
        return View::sizes;
    }
    if (std::ranges::any_of(runs, shares_vary)) {
        return View::shares;
    }
    if (!sizes_with(runs, [](const Point& point) {
             return point.setting.strategy == Strategy::dynamic;
         }).empty()) {
        return View::chunks;
    }
    if (std::ranges::any_of(runs, [](const Run* run) { return run->plan.blocks.size() > 1; })) {
        return View::blocks;
    }
    const auto any = sizes_with(runs, [](const Point&) { return true; });
    const auto shared = sizes_with(runs, [](const Point& point) { return point.setting.shares.size() > 1; });
    return any.size() > 1 || (any.size() == 1 && shared.empty()) ? View::sizes : View::shares;
}

Metric default_metric(View view) {
    if (view == View::heat_map) {
        return Metric::relative;
    }
    return view == View::sizes ? Metric::gflops : Metric::time;
}

Chart describe(const RunList& as_listed, const ChartOptions& options) {
    if (as_listed.size() == 1 && as_listed.front()->profile) {
        const profiles::Account account{"profiled", as_listed.front()->profile.value_or(Profile())};
        return describe_profile({&account, 1});
    }
    RunList runs = as_listed;
    std::list<Run> mirrors;
    for (const Run*& run : runs) {
        if (std::optional<Run> mirror = analysis::mirrored(*run, leading_run(as_listed).plan.devices)) {
            run = &mirrors.emplace_back(std::move(*mirror));
        }
    }
    if (std::ranges::all_of(runs, [](const Run* run) { return run->points.empty(); })) {
        return {.empty = "There are no points to draw yet."};
    }
    const View view = options.view ? *options.view : default_view(runs);
    Chart chart = describe_view(runs, options, view);
    if (!chart.empty.empty()) {
        return chart;
    }
    if (!mirrors.empty() && (view == View::shares || view == View::best_share)) {
        add_remark(chart, "Runs that list their devices in another order are mirrored");
    }
    const bool names_methods = runs.size() == 1 && allows_emulation(runs.front()->plan);
    if (const analysis::Variety variety = variety_of(runs);
        variety.any() && (view == View::heat_map || (view == View::sizes && !names_methods))) {
        add_remark(chart, view == View::heat_map && allows_emulation(runs.front()->plan)
                              ? "Each size shows its faster method"
                              : "Each point is that of its " + fastest_of(variety));
    }
    if (chart.metric == Metric::gflops) {
        name_rate(chart, runs, options.scale);
    }
    return chart;
}

} // namespace splitpoint::plots
