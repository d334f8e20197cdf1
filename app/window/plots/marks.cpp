#include "app/window/plots/marks.hpp"

#include "app/window/plots/colours.hpp"
#include "engine/results/charts/palette.hpp"

#include <QFontInfo>
#include <QGuiApplication>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>
#include <QRegularExpression>
#include <QTextLayout>

#include <cmath>

namespace splitpoint::plots {
namespace {

QRectF box_rect(const Box& box, const ToPixel& to_pixel) {
    const Pixel low = to_pixel(box.x.low, box.y.low);
    const Pixel high = to_pixel(box.x.high, box.y.high);
    return {QPointF(low.x, high.y), QPointF(std::max(high.x, low.x + 1), low.y)};
}

QColor blended(const QColor& colour, const QColor& with, float amount) {
    return QColor::fromRgbF(std::lerp(colour.redF(), with.redF(), amount),
                            std::lerp(colour.greenF(), with.greenF(), amount),
                            std::lerp(colour.blueF(), with.blueF(), amount));
}

} // namespace

Look screen_look(const QPalette& palette, const QFont& font) {
    const QColor background = palette.color(QPalette::Active, QPalette::Base);
    const QColor text = palette.color(QPalette::Active, QPalette::Text);
    return {.font = scaled_font(font, 0.95),
            .background = background,
            .text = text,
            .muted = tone_colour(Tone::muted, palette),
            .grid = blended(background, text, 0.09F),
            .accent = palette.color(QPalette::Active, QPalette::Highlight),
            .dark = is_dark(palette)};
}

Look paper_look(const QString& family) {
    QPalette palette(Qt::white);
    palette.setColor(QPalette::Base, Qt::white);
    palette.setColor(QPalette::Text, QColor(0x1c, 0x21, 0x28));
    Look look = screen_look(palette, QGuiApplication::font());
    look.paper = true;
    look.muted = QColor(0x45, 0x4c, 0x56);
    if (!family.isEmpty()) {
        look.font = QFont(family);
    }
    look.font.setPixelSize(paper_font_pixels);
    // Hinted widths would be wrong at any other scale.
    look.font.setHintingPreference(QFont::PreferNoHinting);
    return look;
}

QFont scaled_font(const QFont& font, double factor) {
    QFont result = font;
    result.setPixelSize(qRound(QFontInfo(font).pixelSize() * factor));
    return result;
}

QFont bold_font(const QFont& font, double factor) {
    QFont result = scaled_font(font, factor);
    result.setBold(true);
    return result;
}

QPen line_pen(const Style& style, const Look& look) {
    QPen pen(series_colour(style.colour, look.dark), 1.7, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    if (style.line == Line::dashed) {
        pen.setDashPattern({4, 2.5});
    } else if (style.line == Line::dash_dot) {
        pen.setDashPattern({5, 2, 1, 2});
    } else if (style.line == Line::dotted) {
        pen.setWidthF(1.5);
        pen.setDashPattern({1, 2});
    } else if (style.line == Line::broad) {
        pen.setWidthF(8);
        pen.setCapStyle(Qt::RoundCap);
        pen.setColor(blended(pen.color(), look.background, 0.62F));
    }
    return pen;
}

QPainterPath marker_path(Marker marker) {
    QPainterPath path;
    const auto polygon = [&](const QList<QPointF>& corners) {
        path.addPolygon(corners);
        path.closeSubpath();
    };
    const auto stroke = [&](QPointF end) {
        path.moveTo(-end);
        path.lineTo(end);
    };
    switch (marker) {
    case Marker::none:
        break;
    case Marker::circle:
        path.addEllipse(QPointF(), 3, 3);
        break;
    case Marker::square:
        path.addRect(-3, -3, 6, 6);
        break;
    case Marker::diamond:
        polygon({{0, -4.3}, {4.3, 0}, {0, 4.3}, {-4.3, 0}});
        break;
    case Marker::triangle:
        polygon({{0, -4}, {4, 3}, {-4, 3}});
        break;
    case Marker::wedge:
        polygon({{0, 4}, {4, -3}, {-4, -3}});
        break;
    case Marker::ring:
        path.addEllipse(QPointF(), 7, 7);
        break;
    case Marker::cross:
        stroke({4, 4});
        stroke({4, -4});
        break;
    case Marker::plus:
        stroke({5, 0});
        stroke({0, 5});
        break;
    case Marker::warning:
        polygon({{0, -9.5}, {8.5, 6}, {-8.5, 6}});
        break;
    }
    return path;
}

QPen marker_pen(const Style& style, const Look& look) {
    return {series_colour(style.colour, look.dark), look.paper ? 1.1 : 1.4};
}

QBrush marker_brush(const Style& style, const Look& look) {
    if (encloses(style.marker)) {
        return {};
    }
    return style.hollow ? look.background : series_colour(style.colour, look.dark);
}

QColor level_colour(const Chart& chart, double level) {
    return QColor::fromRgb(level_rgb(chart, level));
}

QColor box_colour(const Box& box, const Chart& chart, const Look& look) {
    return QColor::fromRgb(box_rgb(box, chart, look.dark, look.background.rgb()));
}

void paint_boxes(QPainter& painter, const Chart& chart, const Chart& panel, const Look& look,
                 const ToPixel& to_pixel, const QRectF& area) {
    for (const Box& box : panel.boxes) {
        const QRectF rect = box_rect(box, to_pixel) & area;
        if (rect.isEmpty()) {
            continue;
        }
        const QColor colour = box_colour(box, chart, look);
        const bool parted = box.role != Role::predicted && rect.width() > 4 && rect.height() > 4;
        painter.setPen(QPen(parted ? look.background : colour, 0.8));
        painter.setBrush(colour);
        painter.drawRect(rect);
        if (box.role == Role::imported) {
            const double radius = std::min({3.0, rect.width() / 3, rect.height() / 3});
            painter.setPen(QPen(colour.lightness() < 110 ? Qt::white : Qt::black, 1));
            painter.drawEllipse(rect.center(), radius, radius);
        }
    }
}

void paint_rules(QPainter& painter, const Chart& chart, const Look& look, const ToPixel& to_pixel,
                 const QRectF& area) {
    const QFontMetricsF metrics(look.font);
    painter.setFont(look.font);
    double baseline = area.top();
    for (const Rule& rule : chart.rules) {
        const double x = to_pixel(rule.x, 1).x;
        if (x < area.left() || x > area.right()) {
            continue;
        }
        baseline += metrics.height() + 2;
        painter.setPen(QPen(look.muted, 1, Qt::DashLine));
        painter.drawLine(QLineF(x, area.top(), x, area.bottom()));
        const QString label = QString::fromStdString(rule.label);
        const double width = metrics.horizontalAdvance(label);
        painter.setPen(look.text);
        const double left = x + 6 + width < area.right() ? x + 6 : std::max(area.left() + 2, x - 6 - width);
        painter.drawText(QPointF(left, baseline), label);
    }
}

void paint_overlay(QPainter& painter, const Overlay& overlay, const Look& look, const QRectF& area) {
    QColor wash = look.accent;
    wash.setAlpha(45);
    painter.setPen(QPen(look.accent, 1));
    painter.setBrush(wash);
    if (overlay.band) {
        painter.drawRect(*overlay.band);
    }
    if (overlay.hovered) {
        painter.drawEllipse(*overlay.hovered, 8, 8);
    }
    if (overlay.cursor) {
        painter.drawLine(QLineF(overlay.cursor->x(), area.top(), overlay.cursor->x(), area.bottom()));
        painter.setPen(QPen(look.accent, 2));
        painter.setBrush(look.background);
        painter.drawEllipse(*overlay.cursor, 4, 4);
    }
}

void paint_selection(QPainter& painter, const Chart& chart, PointKey point, const Look& look,
                     const ToPixel& to_pixel) {
    painter.setPen(QPen(look.text, 1.2));
    painter.setBrush(Qt::NoBrush);
    for (const Box& box : chart.boxes) {
        if (box.point == point) {
            painter.drawRect(box_rect(box, to_pixel));
            return;
        }
    }
    for (const Series& series : chart.series) {
        for (const Sample& sample : series.samples) {
            if (sample.point == point && sample.y) {
                const Pixel pixel = to_pixel(sample.x, *sample.y);
                painter.drawRoundedRect(QRectF(pixel.x - 11, pixel.y - 11, 22, 22), 4, 4);
                return;
            }
        }
    }
}

QString wrapped(const QString& text, const QFont& font, int width, int most_lines) {
    QTextLayout layout(text, font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    layout.beginLayout();
    QStringList lines;
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        if (lines.size() + 1 == most_lines) {
            const QString rest = text.mid(line.textStart());
            const QString cut = QFontMetricsF(font).elidedText(rest, Qt::ElideRight, width);
            // A number that is cut short would read as another.
            static const QRegularExpression part_of_number(" [0-9.]+…$");
            lines << (cut == rest ? cut : QString(cut).replace(part_of_number, " …"));
            break;
        }
        lines << text.mid(line.textStart(), line.textLength()).trimmed();
    }
    layout.endLayout();
    return lines.join('\n');
}

} // namespace splitpoint::plots
