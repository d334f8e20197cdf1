#pragma once

#include "app/window/hardware/named_charts.hpp"
#include "app/window/plots/export.hpp"
#include "engine/results/charts/describe.hpp"
#include "engine/results/charts/overview/describe.hpp"

#include <QStringList>

namespace splitpoint::window {

enum class Mode { window, chart, report, print };

/// What `splitpoint` was asked to do.
struct Arguments {
    Mode mode = Mode::window;
    std::string text; ///< The help or the version, for Mode::print.
    std::string database;
    std::vector<std::string> runs; ///< As typed.
    QString output;                ///< The chart, the report or the screenshot.
    plots::ChartOptions chart;
    hardware::ChartRequest hardware_chart;          ///< For the views of the Hardware page.
    std::optional<overview::ChartRequest> overview; ///< If the flags ask for one.
    plots::Page page;
    plots::Figure figure;
    std::optional<QSize> window_size;
};

/// The first word is the program's name. Throws InputError. Needs a QCoreApplication.
Arguments parse_arguments(const QStringList& words);

} // namespace splitpoint::window
