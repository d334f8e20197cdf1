#pragma once

#include "engine/results/charts/describe.hpp"

#include <string_view>

namespace splitpoint::plots {

/// The curves of this name, which metrics::chart_kinds lists, in runs of probes. An empty `device` means all.
/// Without such curves the chart has its `empty` set.
Chart describe_probes(const RunList& runs, std::string_view curve, const std::string& device = {});

/// Every chart that the runs have curves for; at least one, which may be empty.
std::vector<Chart> probe_charts(const RunList& runs, const std::string& device = {});

} // namespace splitpoint::plots
