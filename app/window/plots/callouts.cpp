#include "app/window/plots/callouts.hpp"

#include "engine/results/charts/notes.hpp"

#include <QFontMetricsF>
#include <QPainter>

#include <algorithm>
#include <limits>

namespace splitpoint::plots {
namespace {

QRectF freest_box(const Frame& frame, const QPointF& point, const QSizeF& size,
                  const std::vector<QRectF>& taken) {
    const QRectF room = frame.area.adjusted(2, 2, -2, -2);
    QRectF best;
    double least = std::numeric_limits<double>::max();
    for (const double distance : {14.0, 32.0, 56.0, 90.0}) {
        for (const QPointF way :
             {QPointF(1, -1), {-1, -1}, {0, -1}, {1, 1}, {-1, 1}, {0, 1}, {1, 0}, {-1, 0}}) {
            QRectF box({}, size);
            box.moveCenter(point + QPointF(way.x() * (distance + size.width() / 2),
                                           way.y() * (distance + size.height() / 2)));
            box.moveTo(std::max(room.left(), std::min(box.left(), room.right() - size.width())),
                       std::max(room.top(), std::min(box.top(), room.bottom() - size.height())));
            const auto clashes =
                std::ranges::count_if(taken, [&](const QRectF& other) { return other.intersects(box); }) +
                (box.adjusted(-6, -6, 6, 6).contains(point) ? 1 : 0);
            const double cost = 1e6 * static_cast<double>(clashes) + frame.covered_by(box) + distance / 3;
            if (cost < least) {
                least = cost;
                best = box;
            }
        }
    }
    return best;
}

} // namespace

std::vector<Callout> place_callouts(const Frame& frame, const QRectF& legend, const Look& look) {
    const QFontMetricsF metrics(look.font);
    const int width = std::min(220, static_cast<int>(frame.area.width() * 0.6));
    std::vector<Callout> callouts;
    std::vector<QRectF> taken{legend};
    for (const Caption& caption : captions_of(*frame.chart, *frame.panel)) {
        if (const QPointF point = frame.pixel_of(caption.x, caption.y);
            frame.area.adjusted(-1, -1, 1, 1).contains(point)) {
            const QString text = wrapped(QString::fromStdString(caption.text), look.font, width, 8);
            taken.push_back(freest_box(frame, point, metrics.size(0, text) + QSizeF(8, 3), taken));
            callouts.push_back({caption.key, point, taken.back(), text});
        }
    }
    return callouts;
}

void paint_callout(QPainter& painter, const Callout& callout, const Look& look) {
    const QRectF& box = callout.box;
    QLineF leader({std::clamp(callout.point.x(), box.left(), box.right()),
                   std::clamp(callout.point.y(), box.top(), box.bottom())},
                  callout.point);
    leader.setLength(std::max(1.0, leader.length() - 4));
    // The wider line sets it off from dark cells.
    for (const QPen& pen : {QPen(look.background, 2), QPen(look.muted, 0.8)}) {
        painter.setPen(pen);
        painter.drawLine(leader);
    }
    painter.setBrush(look.background);
    painter.drawRoundedRect(box, 3, 3);
    painter.setFont(look.font);
    painter.setPen(look.text);
    painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, callout.text);
}

} // namespace splitpoint::plots
