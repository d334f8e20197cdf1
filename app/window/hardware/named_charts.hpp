#pragma once

#include "engine/results/charts/describe.hpp"

#include <map>

namespace splitpoint::db {
class Store;
}

/// The charts of the Hardware page, for `splitpoint --chart`.
namespace splitpoint::hardware {

struct ChartRequest {
    std::string view; ///< One of view_names(); empty for the first curve that the probes have.
    std::optional<Shape> size;
    std::map<std::string, std::string> options; ///< By the names of chart_flags().
};

struct ChartFlag {
    std::string name;
    std::string placeholder;
    std::string help;
    std::vector<std::string> views; ///< That it belongs to.
};

/// Each kind of curve, then `roofline`, `whatif` and `rank`.
std::vector<std::string> view_names();
std::vector<ChartFlag> chart_flags();

/// Throws InputError.
plots::Chart named_chart(const db::Store& store, const plots::RunList& runs, const ChartRequest& request);

} // namespace splitpoint::hardware
