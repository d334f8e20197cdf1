#pragma once

#include "engine/results/charts/geometry.hpp"
#include "engine/results/charts/notes.hpp"

namespace splitpoint::plots {

/// What is settled about a chart's page before matplotlib arranges the rest. It points into its chart.
struct Draft {
    struct PlacedCaption {
        Caption caption;
        double across = 0; ///< Where the middle of its text goes, as fractions of the plot.
        double up = 0;
    };

    struct Plot {
        const Chart* panel = nullptr;
        Zoom view;
        std::vector<Tick> x_ticks;
        std::vector<Tick> y_ticks;
        bool x_labelled = true;
        bool y_labelled = true;
        std::vector<PlacedCaption> captions;
    };

    double width = 0; ///< In 96ths of an inch.
    double height = 0;
    int dpi = 0;
    std::string font;
    double font_size = 0; ///< In points.
    std::string title;    ///< With its line breaks.
    std::string subtitle;
    LegendPlace legend = LegendPlace::none;
    int columns = 1;
    std::vector<Plot> plots;
    std::vector<Tick> colour_ticks;
};

/// For a screen, by a program that has no fonts to measure text with.
Draft rough_draft(const Chart& chart);

} // namespace splitpoint::plots
