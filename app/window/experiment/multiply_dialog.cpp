#include "app/window/experiment/multiply_dialog.hpp"

#include "app/services/queue/machine_locks.hpp"
#include "app/services/session/multiply.hpp"
#include "app/window/experiment/plan_fields.hpp"
#include "app/window/widgets/device_list.hpp"
#include "app/window/widgets/field_form.hpp"
#include "app/window/widgets/widgets.hpp"
#include "db/store.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"

#include <QDialogButtonBox>
#include <QEvent>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QVBoxLayout>

namespace splitpoint::views {
namespace {

QString product_text(const MultiplyOutcome& product) {
    if (product.status != RunStatus::done) {
        return product.status == RunStatus::stopped
                   ? "Stopped. Nothing was written."
                   : "Nothing was written. " + sentence(QString::fromStdString(product.message));
    }
    std::string text = "Wrote " + product.plan.output_file;
    if (product.point && product.point->timing) {
        text += "\nSize " + format_shape(product.point->setting.shape) + " took " +
                format_seconds(product.point->timing->median_s) + ".";
    }
    text += "\n" + joined({product.split_reason, method_sentence(product)}, "\n");
    for (const Warning& warning : product.warnings) {
        text += "\n" + warning.message;
    }
    return QString::fromStdString(text);
}

} // namespace

MultiplyDialog::MultiplyDialog(models::Workplace workplace, const Hardware& hardware, QWidget* parent,
                               const QStringList& operands)
    : QDialog(parent), workplace_(std::move(workplace)), form_(new FieldForm), outcome_(text_label()),
      progress_(new QProgressBar) {
    setWindowTitle("Multiply files");
    auto* devices = new DeviceList;
    devices->set_hardware(hardware);
    add_multiply_fields(*form_, devices);
    outcome_->setObjectName("outcome");
    outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    progress_->setObjectName("progress");
    progress_->setTextVisible(false);
    progress_->setRange(0, 0);
    auto* buttons = new QDialogButtonBox;
    start_ = buttons->addButton("&Multiply", QDialogButtonBox::AcceptRole);
    start_->setObjectName("multiply");
    close_ = buttons->addButton("Close", QDialogButtonBox::RejectRole);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(text_label("C = A B, from NumPy, Matrix Market, MATLAB or text files, which may be "
                                 "compressed. The result is checked, and written as .npy or .mtx.",
                                 "muted"));
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 0, 4, 0);
    column->addWidget(form_);
    column->addStretch();
    scroller_ = scroller_for(content);
    content->installEventFilter(this);
    layout->addWidget(scroller_, 1);
    layout->addWidget(outcome_);
    layout->addWidget(progress_);
    layout->addWidget(buttons);
    setMinimumWidth(fontMetrics().averageCharWidth() * 80);

    connect(buttons, &QDialogButtonBox::accepted, this, &MultiplyDialog::start);
    connect(buttons, &QDialogButtonBox::rejected, this, &MultiplyDialog::reject);
    connect(form_, &FieldForm::edited, this, &MultiplyDialog::review);
    connect(form_, &FieldForm::files_read, this, &MultiplyDialog::review);
    connect(&background_, &models::Background::ended, this, [this](const QString& error) {
        if (!error.isEmpty()) {
            say("Nothing was written. " + sentence(error), "bad");
        }
        review();
    });
    form_->set_plan({.a_file = operands.value(0).toStdString(), .b_file = operands.value(1).toStdString()});
}

void MultiplyDialog::review() {
    const std::optional<Plan>& plan = form_->plan();
    start_->setEnabled(!background_.busy() && plan && !plan->a_file.empty() && !plan->b_file.empty() &&
                       !plan->output_file.empty());
    close_->setText(background_.busy() ? "Stop" : "Close");
    form_->setEnabled(!background_.busy());
    progress_->setVisible(background_.busy() || form_->is_reading_files());
}

void MultiplyDialog::start() {
    Plan plan = form_->plan().value_or(Plan());
    plan.goal = Goal::multiply;
    background_.start([this, plan](std::stop_token token) {
        db::Store store(workplace_.database);
        const auto turn = wait_for_turn(store, {.stop = token});
        const MultiplyOutcome product =
            multiply_files(store, plan, {.stop = std::move(token), .worker = workplace_.worker});
        background_.post(
            [this, product] { say(product_text(product), product.status == RunStatus::done ? "" : "bad"); });
    });
    say("Multiplying…", "muted");
    review();
}

void MultiplyDialog::say(const QString& text, const char* tone) {
    outcome_->setText(text);
    set_tone(*outcome_, tone);
}

// The form scrolls only where the screen has no room for it.
bool MultiplyDialog::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show) {
        const int room = screen()->availableGeometry().height() - 15 * fontMetrics().lineSpacing();
        scroller_->setMinimumHeight(
            std::min(room, scroller_->widget()->heightForWidth(scroller_->viewport()->width())));
    }
    return QDialog::eventFilter(watched, event);
}

// A dialog does not grow by itself with wrapped text.
bool MultiplyDialog::event(QEvent* event) {
    const bool handled = QDialog::event(event);
    if (event->type() == QEvent::LayoutRequest && isVisible()) {
        resize(width(), std::max(height(), layout()->totalHeightForWidth(width())));
    }
    return handled;
}

void MultiplyDialog::reject() {
    if (background_.busy()) {
        background_.stop();
    } else {
        QDialog::reject();
    }
}

} // namespace splitpoint::views
