#include "app/window/plots/canvas.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "app/window/plots/note_keeper.hpp"
#include "engine/results/charts/hiding.hpp"
#include "engine/results/charts/share_axis.hpp"

#include <QContextMenuEvent>
#include <QInputDialog>
#include <QMenu>

namespace splitpoint::plots {
namespace {

template <class Handler>
void add_switch(QMenu& menu, const QString& text, bool on, QObject* receiver, Handler handle) {
    QAction* action = menu.addAction(text, receiver, handle);
    action->setCheckable(true);
    action->setChecked(on);
}

} // namespace

void ChartWidget::open_menu(const QContextMenuEvent& event) {
    if (!chart_.empty.empty()) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setObjectName("chart-menu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const Frame& frame = canvas_->frame_at(event.pos());
    std::optional<PointKey> point = selected_;
    if (event.reason() == QContextMenuEvent::Mouse) {
        const auto hit = hit_at(*frame.panel, {1.0 * event.x(), 1.0 * event.y()}, frame.to_pixel());
        point = hit ? hit->point : std::nullopt;
        for (const Callout& callout : frame.callouts) {
            point = callout.box.contains(event.pos()) ? callout.key : point;
        }
    }
    if (point) {
        add_note_actions(*menu, *point);
    }
    add_display_actions(*menu);
    menu->addSeparator();
    if (!near_best(shown_).series.empty()) {
        menu->addAction("Zoom to &best", this, &ChartWidget::zoom_to_best);
    }
    menu->addAction("Reset &zoom", this, &ChartWidget::reset_zoom)->setEnabled(zoom_.has_value());
    add_switch(*menu, "&Maximise", is_maximised(), this, [this] { set_maximised(!is_maximised()); });
    menu->addSeparator();
    menu->addAction("&Copy chart", this, &ChartWidget::copy_to_clipboard);
    menu->addAction("&Export as a figure…", this, &ChartWidget::export_with_dialog);
    menu->popup(event.globalPos());
}

void ChartWidget::add_note_actions(QMenu& menu, PointKey point) {
    auto* keeper = window()->findChild<NoteKeeper*>(QString(), Qt::FindDirectChildrenOnly);
    if (keeper == nullptr || point.run >= std::ssize(chart_.runs) || chart_.runs[point.run] == 0) {
        return;
    }
    const qint64 run = chart_.runs[point.run];
    const auto note = std::ranges::find(chart_.notes, point, &Note::point);
    const QString text = note == chart_.notes.end() ? QString() : QString::fromStdString(note->text);
    menu.addAction(text.isEmpty() ? "Add a &note…" : "Edit the &note…", keeper, [=, parent = window()] {
        bool accepted = false;
        const QString written = QInputDialog::getText(
            parent, "Note on a point", "The note is drawn beside the point, and kept in the run's notes.",
            QLineEdit::Normal, text, &accepted);
        if (accepted) {
            emit keeper->note_written(run, point.id, written);
        }
    });
    if (!text.isEmpty()) {
        menu.addAction("&Remove the note", keeper, [=] { emit keeper->note_written(run, point.id, {}); });
    }
    menu.addSeparator();
}

void ChartWidget::add_display_actions(QMenu& menu) {
    if (const std::vector<std::string> labels = curve_labels(chart_); !labels.empty()) {
        QMenu* curves = menu.addMenu("C&urves");
        curves
            ->addAction("Show &all", this,
                        [this] {
                            figure_.hidden.clear();
                            present();
                        })
            ->setEnabled(!figure_.hidden.empty());
        curves->addSeparator();
        for (const std::string& label : labels) {
            add_switch(*curves, QString::fromStdString(label).left(80).replace('&', "&&"),
                       !figure_.hidden.contains(label), this, [this, label] { toggle_curve(label); });
        }
    }
    if (!shows_shares(chart_.x) && !shows_shares(chart_.y)) {
        return;
    }
    const bool is_stretched = shown_.x.stretch || shown_.y.stretch;
    add_switch(menu, "&Stretch the last percent of shares", is_stretched, this, [this, is_stretched] {
        figure_.share_axis = is_stretched ? ShareAxis::even : ShareAxis::stretched;
        present();
    });
    add_switch(menu, "Shares as n/&16", figure_.sixteenths, this, [this] {
        figure_.sixteenths = !figure_.sixteenths;
        present();
    });
}

} // namespace splitpoint::plots
