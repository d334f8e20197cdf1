#pragma once

#include "app/window/plots/marks.hpp"

#include <QRectF>

/// Where the parts of a chart go on a page, in pixels. A layout points into its chart.
namespace splitpoint::plots {

/// A note beside its point.
struct Callout {
    std::optional<PointKey> key; ///< Absent for a sample's label.
    QPointF point;
    QRectF box;
    QString text;
};

/// The plot area of one panel.
struct Frame {
    const Chart* chart = nullptr; ///< It has the axes.
    const Chart* panel = nullptr; ///< It has the data.
    QRectF area;
    Zoom view;
    std::vector<Tick> x_ticks;
    std::vector<Tick> y_ticks;
    bool x_labelled = true; ///< Inner panels leave the numbers to those at the edge.
    bool y_labelled = true;
    std::vector<Callout> callouts;

    [[nodiscard]] QPointF pixel_of(double x, double y) const;
    [[nodiscard]] QPointF value_of(const QPointF& pixel) const;
    [[nodiscard]] ToPixel to_pixel() const;
    /// How much of the panel's data a box would cover.
    [[nodiscard]] int covered_by(const QRectF& box) const;
};

struct Lettering {
    QString text;
    QRectF box;
    QFont font;
    QColor colour;
    Qt::Alignment alignment = Qt::AlignLeft | Qt::AlignTop;
    bool turned = false; ///< It reads upwards.
};

struct Key {
    const LegendEntry* entry = nullptr; ///< Null for the words that count the entries without room.
    QString label;
    QRectF box;
};

struct Legend {
    LegendPlace place = LegendPlace::none;
    QRectF box;
    std::vector<Key> keys;
};

struct Layout {
    QRectF heading;
    QString title; ///< With its line breaks.
    QString subtitle;
    std::vector<Lettering> letterings;
    Legend legend;
    std::vector<Frame> frames;
    int columns = 1;
    QRectF colour_bar;
    std::vector<Tick> colour_ticks;
    QStringList shortened; ///< The parts that did not fit whole, such as "the title".
};

Layout lay_out(const Chart& chart, const Look& look, QSize size, const std::optional<Zoom>& zoom);

} // namespace splitpoint::plots
