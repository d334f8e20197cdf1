#pragma once

#include "engine/results/charts/overview/describe.hpp"

/// Which chart the flags of a command ask for.
namespace splitpoint::overview {

/// The overview's value of `--view`.
inline constexpr const char* view_name = "overview";

/// What to draw of these runs, with the scale and size of `options`: the overview that was `asked` for, or
/// that of a grid unless the options name another view. Absent if it is no overview.
std::optional<ChartRequest> request_for(const RunList& runs, std::optional<ChartRequest> asked,
                                        const plots::ChartOptions& options);

/// That overview, or else the runs' own curves. Throws InputError for options that do not fit the runs.
plots::Chart chart_of_points(const std::vector<Run>& stored, const std::optional<ChartRequest>& asked,
                             plots::ChartOptions options);

} // namespace splitpoint::overview
