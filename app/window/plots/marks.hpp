#pragma once

#include "engine/results/charts/geometry.hpp"

#include <QColor>
#include <QFont>
#include <QPen>

class QPainter;
class QPainterPath;
class QPalette;

/// How the parts of a chart look.
namespace splitpoint::plots {

struct Look {
    QFont font;
    QColor background;
    QColor text;
    QColor muted;
    QColor grid;
    QColor accent;
    bool dark = false;
    bool paper = false; ///< Text takes the room that it needs, as nobody can hover to read the rest.
};

Look screen_look(const QPalette& palette, const QFont& font);
/// Paper is laid out with letters of this many 96ths of an inch, and then scaled to the wanted font size.
constexpr int paper_font_pixels = 13;
/// Without a family, in the desktop's font.
Look paper_look(const QString& family);

QFont scaled_font(const QFont& font, double factor);

QFont bold_font(const QFont& font, double factor = 1);

QPen line_pen(const Style& style, const Look& look);

/// Centred on the origin, in pixels.
QPainterPath marker_path(Marker marker);
QPen marker_pen(const Style& style, const Look& look);
QBrush marker_brush(const Style& style, const Look& look);

/// The colour of a value on the chart's colour axis, by how far along that it lies.
QColor level_colour(const Chart& chart, double level);
QColor box_colour(const Box& box, const Chart& chart, const Look& look);

/// Of `panel`, in the colours of `chart`.
void paint_boxes(QPainter& painter, const Chart& chart, const Chart& panel, const Look& look,
                 const ToPixel& to_pixel, const QRectF& area);
void paint_rules(QPainter& painter, const Chart& chart, const Look& look, const ToPixel& to_pixel,
                 const QRectF& area);

/// What follows the mouse, in pixels.
struct Overlay {
    std::optional<QPointF> hovered;
    std::optional<QPointF> cursor;
    std::optional<QRectF> band;
};

void paint_overlay(QPainter& painter, const Overlay& overlay, const Look& look, const QRectF& area);
void paint_selection(QPainter& painter, const Chart& chart, PointKey point, const Look& look,
                     const ToPixel& to_pixel);

/// `text` with line breaks so that it fits `width`; the last of `most_lines` is elided.
QString wrapped(const QString& text, const QFont& font, int width, int most_lines);

} // namespace splitpoint::plots
