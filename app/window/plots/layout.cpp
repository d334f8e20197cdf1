#include "app/window/plots/layout.hpp"

#include "app/window/plots/callouts.hpp"
#include "app/window/plots/legend.hpp"
#include "engine/results/charts/panels.hpp"
#include "engine/results/charts/ticks.hpp"

#include <QFontMetricsF>
#include <QMarginsF>
#include <QtMath>

#include <algorithm>
#include <cmath>

namespace splitpoint::plots {
namespace {

/// From an axis to its labels.
constexpr double tick_room = 7;

/// The grid whose panels come out largest, at a little wider than high.
int columns_for(int panels, QSizeF room) {
    int best = 1;
    double largest = 0;
    for (int columns = 1; columns <= panels; ++columns) {
        const int rows = (panels + columns - 1) / columns;
        const double size = std::min(room.width() / columns / 1.2, room.height() / rows - 20);
        if (size > largest) {
            largest = size;
            best = columns;
        }
    }
    return best;
}

/// A figure without a title goes into a document, which has margins of its own.
QMarginsF page_margins(const Chart& chart, const Look& look, QSize size) {
    if (!look.paper) {
        return {4, 3, 6, 2};
    }
    const double margin = chart.title.empty() ? 2 : std::clamp(size.width() / 80.0 - 3, 2.0, 10.0);
    return {margin, margin, margin, margin};
}

/// Takes each part's place out of the room that is left, from the outside in.
class Arranger {
public:
    Arranger(const Chart& chart, const Look& look, QSize size)
        : chart_(chart), look_(look), metrics_(look.font), line_(std::ceil(metrics_.height())),
          room_(QRectF({}, size).marginsRemoved(page_margins(chart, look, size))) {}

    Layout finish(const std::optional<Zoom>& zoom) && {
        place_heading();
        layout_.legend = place_legend(chart_, look_, room_);
        if (std::ranges::any_of(layout_.legend.keys, [](const Key& key) {
                return key.entry == nullptr || key.label.toStdString() != key.entry->label;
            })) {
            layout_.shortened << "the legend";
        }
        // An axis's title is centred on the plots, whose place depends on the room that the title takes.
        const Lettering x_title = take_title(chart_.x.title, Qt::BottomEdge, "the x label");
        const Lettering y_title = take_title(chart_.y.title, Qt::LeftEdge, "the y label");
        const Lettering colour_title =
            take_title(chart_.colour ? chart_.colour->title : "", Qt::RightEdge, "the colours' label");
        const QRectF across = room_;
        take_colour_bar();
        place_frames(zoom);
        QRectF plots;
        for (const Frame& frame : layout_.frames) {
            plots |= frame.area;
        }
        for (const Lettering& title : {x_title, y_title, colour_title}) {
            centre(title, plots, across);
        }
        finish_colour_bar(plots);
        if (layout_.legend.place == LegendPlace::inside) {
            move_inside(layout_.legend, layout_.frames.front());
        }
        for (Frame& frame : layout_.frames) {
            frame.callouts = place_callouts(frame, layout_.legend.box, look_);
        }
        layout_.shortened.removeDuplicates();
        return std::move(layout_);
    }

private:
    QString fit(const std::string& text, const QFont& font, double width, int lines, const char* part) {
        QString result = wrapped(QString::fromStdString(text), font, std::max(20, qFloor(width)), lines);
        if (result.endsWith(u'…') && !text.ends_with("…")) {
            layout_.shortened << part;
        }
        return result;
    }

    /// Returns the text's size.
    QSizeF write(const QString& text, const QPointF& corner, const QFont& font, const QColor& colour) {
        const QSizeF size = text.isEmpty() ? QSizeF(0, 0) : QFontMetricsF(font).size(0, text);
        layout_.letterings.push_back({text, {corner, size}, font, colour});
        return size;
    }

    /// A low screen has one line for both, unless the chart is of lanes, which need little height.
    void place_heading() {
        const bool has_lanes = !chart_.y.numbers && !chart_.colour && room_.height() > 200;
        const int lines = room_.height() > 620 || has_lanes ? 3 : (room_.height() > 500 ? 2 : 1);
        const bool one_line = !look_.paper && lines == 1;
        const QFont bold = bold_font(look_.font, look_.paper ? 1.1 : 1);
        layout_.title = fit(chart_.title, bold, room_.width(), look_.paper ? 3 : 1, "the title");
        const QSizeF title = write(layout_.title, room_.topLeft(), bold, look_.text);
        const QPointF offset =
            one_line ? QPointF(title.isEmpty() ? 0 : title.width() + 12, 0) : QPointF(0, title.height());
        if (const double width = room_.width() - offset.x(); width > 60) {
            const int most = look_.paper ? 6 : lines - (one_line || title.isEmpty() ? 0 : 1);
            layout_.subtitle = fit(chart_.subtitle, look_.font, width, most, "the subtitle");
        }
        const QSizeF subtitle = write(layout_.subtitle, room_.topLeft() + offset, look_.font, look_.muted);
        const double height = std::max(title.height(), offset.y() + subtitle.height());
        layout_.heading = {room_.topLeft(), QSizeF(room_.width(), height)};
        room_.setTop(room_.top() + height + (height > 0 && look_.paper ? 3 : 0));
    }

    Lettering take_title(const std::string& title, Qt::Edge edge, const char* part) {
        const bool turned = edge != Qt::BottomEdge;
        const QString text = fit(title, look_.font, turned ? room_.height() : room_.width(), 2, part);
        if (text.isEmpty()) {
            return {};
        }
        const QSizeF size = metrics_.size(0, text);
        QRectF box({}, turned ? size.transposed() : size);
        if (edge == Qt::BottomEdge) {
            box.moveBottom(room_.bottom());
            room_.setBottom(box.top() - 1);
        } else if (edge == Qt::LeftEdge) {
            box.moveLeft(room_.left());
            room_.setLeft(box.right() + 3);
        } else {
            box.moveRight(room_.right());
            room_.setRight(box.left() - 3);
        }
        return {text, box, look_.font, look_.text, Qt::AlignCenter, turned};
    }

    void centre(Lettering title, const QRectF& plots, const QRectF& within) {
        QRectF& box = title.box;
        if (title.turned) {
            box.moveTop(std::max(within.top(), plots.center().y() - box.height() / 2));
        } else {
            box.moveRight(
                std::min(std::max(within.right(), box.width() + 2), plots.center().x() + box.width() / 2));
        }
        layout_.letterings.push_back(std::move(title));
    }

    [[nodiscard]] TextSize text_size() const {
        return {metrics_.height(), [this](const std::string& text) {
                    return metrics_.horizontalAdvance(QString::fromStdString(text));
                }};
    }

    [[nodiscard]] double widest(const std::vector<Tick>& ticks) const {
        double width = 0;
        for (const Tick& tick : ticks) {
            width = std::max(width, metrics_.horizontalAdvance(QString::fromStdString(tick.label)));
        }
        return width;
    }

    void take_colour_bar() {
        if (chart_.colour && chart_.colour->range) {
            layout_.colour_ticks = ticks_of(*chart_.colour, *chart_.colour->range, room_.height() - 3 * line_,
                                            true, text_size());
            layout_.colour_bar = {room_.right() - widest(layout_.colour_ticks) - 16, 0, 12, 0};
            room_.setRight(layout_.colour_bar.left() - 6);
        }
    }

    void finish_colour_bar(const QRectF& plots) {
        if (!chart_.colour || !chart_.colour->range) {
            return;
        }
        QRectF& bar = layout_.colour_bar;
        bar.setTop(plots.top());
        bar.setBottom(plots.bottom());
        for (const Tick& tick : layout_.colour_ticks) {
            const double y =
                bar.bottom() - bar.height() * fraction_of(*chart_.colour, *chart_.colour->range, tick.value);
            write(QString::fromStdString(tick.label), {bar.right() + 4, y - line_ / 2}, look_.font,
                  look_.muted);
        }
    }

    void place_frames(const std::optional<Zoom>& zoom) {
        const std::span<const Chart> panels = panels_of(chart_);
        const auto count = static_cast<int>(panels.size());
        layout_.columns = columns_for(count, room_.size());
        const Zoom view = zoom ? *zoom : Zoom{fit_x(chart_), fit_y(chart_)};
        for (int index = 0; const Chart& panel : panels) {
            layout_.frames.push_back({.chart = &chart_,
                                      .panel = &panel,
                                      .view = {view.x, chart_.separate_y ? fit_y(chart_, panel) : view.y},
                                      .x_labelled = index + layout_.columns >= count,
                                      .y_labelled = chart_.separate_y || index % layout_.columns == 0});
            ++index;
        }
        // The ticks depend on the room for the plots, and that on the ticks' labels.
        QMarginsF labels(0, chart_.panels.empty() ? line_ / 2 : line_ + 4, 2, line_ + tick_room);
        for (int pass = 0; pass < 3; ++pass) {
            labels = spread_frames(labels);
        }
        for (const Frame& frame : layout_.frames) {
            // Among numbers, a place without its name cannot be guessed from its neighbours.
            if (chart_.x.numbers && std::ranges::any_of(chart_.x.ticks, [&](const Tick& tick) {
                    return tick.value > view.x.low && tick.value < view.x.high &&
                           std::ranges::count(frame.x_ticks, tick.value, &Tick::value) == 0;
                })) {
                layout_.shortened << "names on the x axis";
            }
            if (!chart_.panels.empty()) {
                const QFont bold = bold_font(look_.font);
                write(fit(frame.panel->title, bold, frame.area.width() + 6, 1, "the panels' titles"),
                      frame.area.topLeft() - QPointF(0, line_ + 2), bold, look_.text);
            }
        }
    }

    /// Gives the frames their areas and ticks, and returns the margins that those ticks need.
    QMarginsF spread_frames(const QMarginsF& labels) {
        const int columns = layout_.columns;
        const int rows = (static_cast<int>(layout_.frames.size()) + columns - 1) / columns;
        const QRectF all = room_.marginsRemoved(labels);
        const bool is_ragged = layout_.frames.size() % columns != 0;
        const QSizeF gap(chart_.separate_y ? labels.left() + labels.right() + 4 : 2 * labels.right() + 10,
                         labels.top() + (is_ragged ? 8 : 4));
        const QSize size(std::max(1, qFloor((all.width() - gap.width() * (columns - 1)) / columns)),
                         std::max(1, qFloor((all.height() - gap.height() * (rows - 1)) / rows)));
        QMarginsF needed = labels;
        for (int index = 0; Frame & frame : layout_.frames) {
            const int row = index / columns;
            const int column = index++ % columns;
            frame.area = QRect(QPoint(qCeil(all.left() + column * (size.width() + gap.width())),
                                      qCeil(all.top() + row * (size.height() + gap.height()))),
                               size);
            frame.x_ticks = ticks_of(chart_.x, frame.view.x, size.width(), false, text_size());
            frame.y_ticks = ticks_of(chart_.y, frame.view.y, size.height(), true, text_size());
            for (Tick& tick : frame.y_ticks) {
                tick.label = fit(tick.label, look_.font, std::max(90.0, 0.45 * room_.width()), 1,
                                 "names on the y axis")
                                 .toStdString();
            }
            needed.setLeft(std::max(needed.left(), widest(frame.y_ticks) + tick_room + 1));
            for (const Tick& tick : frame.x_ticks) {
                const double x = fraction_of(chart_.x, frame.view.x, tick.value) * size.width();
                const double half = metrics_.size(0, QString::fromStdString(tick.label)).width() / 2 + 2;
                const auto lines = static_cast<double>(1 + std::ranges::count(tick.label, '\n'));
                needed = needed | QMarginsF(half - x, 0, x + half - size.width(), lines * line_ + tick_room);
            }
        }
        return needed;
    }

    const Chart& chart_;
    const Look& look_;
    QFontMetricsF metrics_;
    double line_;
    QRectF room_;
    Layout layout_;
};

} // namespace

Layout lay_out(const Chart& chart, const Look& look, QSize size, const std::optional<Zoom>& zoom) {
    return Arranger(chart, look, size).finish(zoom);
}

} // namespace splitpoint::plots
