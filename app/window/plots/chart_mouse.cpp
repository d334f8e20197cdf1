#include "app/window/plots/canvas.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/charts/hiding.hpp"

#include <QLabel>
#include <QMouseEvent>

#include <cmath>

namespace splitpoint::plots {
namespace {

/// The share under the mouse, with no more digits than the mouse can aim at there.
double share_at(const Frame& frame, const QPointF& position) {
    const double share = frame.value_of(position).x();
    const double nearby = frame.value_of(position + QPointF(frame.area.width() / 50, 0)).x() - share;
    const double before = share - frame.value_of(position - QPointF(frame.area.width() / 50, 0)).x();
    const double steps =
        std::pow(10.0, std::clamp(std::ceil(-std::log10(std::min(nearby, before))), 2.0, 4.0));
    return std::clamp(std::round(share * steps) / steps, 0.0, 1.0);
}

QString reading_text(const Chart& chart, const Reading& reading, double share) {
    return QString::fromStdString("Size " + format_shape(reading.shape) + " at " + format_share(share) +
                                  "\n" + (reading.predicted ? "Predicted: " : "Between neighbours: ") +
                                  format_metric(chart, reading.y));
}

} // namespace

std::optional<std::string> ChartWidget::curve_at(const QPointF& position) const {
    for (const Key& key : canvas_->layout().legend.keys) {
        if (key.entry != nullptr && key.box.contains(position) &&
            std::ranges::count(curve_labels(chart_), key.entry->label) > 0) {
            return key.entry->label;
        }
    }
    return std::nullopt;
}

void ChartWidget::press(const QMouseEvent& event) {
    const QPointF position = event.position();
    if (event.button() == Qt::RightButton || !chart_.empty.empty()) {
        return;
    }
    if (const auto label = curve_at(position)) {
        toggle_curve(*label);
        return;
    }
    if (event.type() == QEvent::MouseButtonDblClick) {
        reset_zoom();
        return;
    }
    const Frame& frame = canvas_->frame_at(position);
    if (!frame.area.contains(position)) {
        return;
    }
    Press started{.position = position, .last = position};
    if (event.modifiers().testFlag(Qt::ShiftModifier)) {
        started.drag = Drag::box;
    } else if (measuring_ && event.button() == Qt::LeftButton) {
        if (const auto reading =
                reading_at(*frame.panel, share_at(frame, position), position.y(), frame.to_pixel())) {
            started.drag = Drag::range;
            started.shape = reading->shape;
        }
    }
    press_ = started;
}

void ChartWidget::move_to(const QPointF& position) {
    pointer_ = position;
    if (!press_) {
        hover(position);
        return;
    }
    Press& held = *press_;
    held.moved = held.moved || (position - held.position).manhattanLength() > 5;
    if (!held.moved) {
        return;
    }
    const Frame& frame = canvas_->frame_at(held.position);
    QRectF band = QRectF(held.position, position).normalized();
    if (held.drag == Drag::pan) {
        const QPointF from = frame.value_of(std::exchange(held.last, position));
        const QPointF to = frame.value_of(position);
        set_zoom({panned(frame.view.x, from.x(), to.x(), shown_.x),
                  panned(frame.view.y, from.y(), to.y(), shown_.y)});
        return;
    }
    if (held.shape) {
        band.setTop(frame.area.top() - 1);
        band.setBottom(frame.area.bottom() + 1);
        show_read_out(QString::fromStdString("Refine size " + format_shape(*held.shape) + " from " +
                                             format_share(share_at(frame, band.topLeft())) + " to " +
                                             format_share(share_at(frame, band.topRight()))),
                      position);
    }
    canvas_->set_overlay({.band = band});
}

void ChartWidget::release(const QPointF& position) {
    const std::optional<Press> held = std::exchange(press_, std::nullopt);
    if (!held) {
        return;
    }
    hide_read_out();
    const Frame& frame = canvas_->frame_at(held->position);
    const QRectF band = QRectF(held->position, held->moved ? position : held->position).normalized();
    if (held->shape) {
        emit measure_requested(*held->shape,
                               {share_at(frame, band.topLeft()), share_at(frame, band.topRight())});
    } else if (!held->moved) {
        const auto hit = hit_at(*frame.panel, {position.x(), position.y()}, frame.to_pixel());
        if (hit && hit->point) {
            emit point_clicked(*hit->point);
        }
    } else if (held->drag == Drag::box && band.width() > 5 && band.height() > 5) {
        const QPointF low = frame.value_of(band.bottomLeft());
        const QPointF high = frame.value_of(band.topRight());
        if (const Zoom box{{low.x(), high.x()}, {low.y(), high.y()}};
            is_showable(box.x, shown_.x.log) && is_showable(box.y, shown_.y.log)) {
            set_zoom(box);
        }
    }
}

void ChartWidget::scroll_zoom(const QWheelEvent& event) {
    if (!chart_.empty.empty()) {
        return;
    }
    const Frame& frame = canvas_->frame_at(event.position());
    const QPointF centre = frame.value_of(event.position());
    const double factor = std::pow(0.8, event.angleDelta().y() / 120.0);
    Zoom view = frame.view;
    // Over an axis, only that axis zooms.
    if (event.position().x() >= frame.area.left()) {
        view.x = zoomed(view.x, centre.x(), factor, shown_.x);
    }
    if (event.position().y() <= frame.area.bottom() && (chart_.y.numbers || chart_.colour)) {
        view.y = zoomed(view.y, centre.y(), factor, shown_.y);
    }
    set_zoom(view);
}

void ChartWidget::hover(const QPointF& position) {
    const std::optional<std::string> curve = curve_at(position);
    const Frame& frame = canvas_->frame_at(position);
    const Layout& parts = canvas_->layout();
    canvas_->widget().setCursor(curve ? Qt::PointingHandCursor
                                      : (measuring_ ? Qt::CrossCursor : Qt::ArrowCursor));
    const auto paragraph = [&](const std::string& text) {
        return wrapped(QString::fromStdString(text), font(), std::min(560, canvas_->widget().width() - 40),
                       12);
    };
    if (curve) {
        canvas_->set_overlay({});
        show_read_out(paragraph(*curve) +
                          (figure_.hidden.contains(*curve) ? "\nClick to show" : "\nClick to hide"),
                      position);
    } else if (frame.area.contains(position)) {
        hover_in(frame, position);
    } else if (parts.heading.contains(position) &&
               (parts.subtitle.endsWith(u'…') || parts.title.endsWith(u'…') ||
                (parts.subtitle.isEmpty() && !chart_.subtitle.empty()))) {
        show_read_out(paragraph(chart_.title) + "\n" + paragraph(chart_.subtitle), position);
    } else {
        hide_read_out();
    }
}

void ChartWidget::hover_in(const Frame& frame, const QPointF& position) {
    const double share = share_at(frame, position);
    const auto reading = reading_at(*frame.panel, share, position.y(), frame.to_pixel());
    const auto hit = hit_at(*frame.panel, {position.x(), position.y()}, frame.to_pixel());
    if (reading && (measuring_ || (!hit && reading->predicted && reading->pixels_away < 24))) {
        canvas_->set_overlay({.cursor = frame.pixel_of(share, reading->y)});
        show_read_out(reading_text(chart_, *reading, share) +
                          (measuring_ ? "\nClick to measure here, or drag to refine a range" : ""),
                      position);
    } else if (hit) {
        Overlay overlay;
        if (hit->marker) {
            overlay.hovered = QPointF(hit->marker->x, hit->marker->y);
        }
        canvas_->set_overlay(overlay);
        show_read_out(QString::fromStdString(hit->tip), position);
    } else {
        hide_read_out();
    }
}

void ChartWidget::show_read_out(const QString& text, const QPointF& position) {
    read_out_->setText(text);
    read_out_->adjustSize();
    const QSize box = read_out_->size();
    const QPoint at = position.toPoint();
    const bool fits_right = at.x() + 18 + box.width() < canvas_->widget().width();
    read_out_->move(std::max(0, fits_right ? at.x() + 18 : at.x() - 18 - box.width()),
                    at.y() - 14 - box.height() > 0 ? at.y() - 14 - box.height() : at.y() + 18);
    read_out_->show();
}

void ChartWidget::hide_read_out() {
    read_out_->hide();
    canvas_->set_overlay({});
}

} // namespace splitpoint::plots
