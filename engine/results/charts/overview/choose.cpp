#include "engine/results/charts/overview/choose.hpp"

#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/overview/labels.hpp"

#include <algorithm>

namespace splitpoint::overview {

std::optional<ChartRequest> request_for(const RunList& runs, std::optional<ChartRequest> asked,
                                        const plots::ChartOptions& options) {
    if (!asked && !options.view && options.metric != plots::Metric::relative && is_one_grid(runs)) {
        asked = ChartRequest{options.metric == plots::Metric::gflops ? Measure::rate : Measure::time};
    }
    if (asked) {
        asked->scale = options.scale;
        if (options.only_size) {
            asked->wishes.only[size_key] = format_shape(*options.only_size);
        }
    }
    return asked;
}

plots::Chart chart_of_points(const std::vector<Run>& stored, const std::optional<ChartRequest>& asked,
                             plots::ChartOptions options) {
    const RunList runs = list_of(stored);
    if (const auto request = request_for(runs, asked, options)) {
        return describe(overview_of(runs), *request);
    }
    if (runs.size() > 1 && (options.view == plots::View::timeline || options.view == plots::View::heat_map ||
                            options.view == plots::View::reuse || options.view == plots::View::tradeoff)) {
        throw InputError("this view shows one run at a time");
    }
    if (options.only_size) {
        // One number stands for as many dimensions as the workload has.
        if (const std::string& workload = runs.front()->plan.workload; find_kind(workload) != nullptr) {
            options.only_size = fitted({.workload = workload, .sizes = {*options.only_size}}).sizes.front();
        }
        if (std::ranges::none_of(runs, [&](const Run* run) {
                return std::ranges::count(analysis::sizes_of(run->points), options.only_size) > 0;
            })) {
            throw InputError("there are no points of size " + format_shape(*options.only_size));
        }
    }
    if (options.point && analysis::point_with_id(runs.front()->points, *options.point) == nullptr) {
        throw InputError("the run has no point " + std::to_string(*options.point));
    }
    const std::vector<Run> labelled = named_by_labels(stored);
    return plots::describe(list_of(labelled), options);
}

} // namespace splitpoint::overview
