#include "app/notebook/notice.hpp"

#include "app/plots/colours.hpp"
#include "app/views/widgets.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QToolButton>

namespace splitpoint::notebook {

EmptyState::EmptyState(QWidget* parent)
    : QWidget(parent), title_(views::heading_label({}, 1.25)), advice_(views::text_label({}, "muted")),
      offers_(new QHBoxLayout) {
    auto* layout = new QVBoxLayout(this);
    layout->addStretch();
    for (QLabel* label : {title_, advice_}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    offers_->setAlignment(Qt::AlignCenter);
    layout->addSpacing(8);
    layout->addLayout(offers_);
    layout->addStretch();
}

void EmptyState::set(const QString& title, const QString& advice, const QList<QAction*>& offers) {
    title_->setText(title);
    advice_->setText(advice);
    if (offers == actions()) {
        return;
    }
    for (QAction* old : actions()) {
        removeAction(old);
        // Later, since a click on this very button may have led here.
        const std::unique_ptr<QLayoutItem> item(offers_->takeAt(0));
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    addActions(offers);
    for (QAction* offer : offers) {
        auto* button = new QPushButton(offer->iconText(), this);
        connect(button, &QPushButton::clicked, offer, &QAction::trigger);
        offers_->addWidget(button);
    }
}

Banner::Banner(QWidget* parent) : QFrame(parent), text_(views::text_label()), offer_(new QToolButton(this)) {
    setObjectName("runs-banner");
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QToolButton(this);
    dismiss->setText("Dismiss");
    dismiss->setAutoRaise(true);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(text_, 1);
    layout->addWidget(offer_);
    layout->addWidget(dismiss);
    setAutoFillBackground(true);
    hide();
}

void Banner::inform(const QString& text, QAction* offer) {
    present(text, palette().highlight().color(), offer);
}

void Banner::complain(const QString& text) {
    if (parentWidget()->isVisible()) {
        present(text, plots::tone_colour(plots::Tone::bad, parentWidget()->palette()), nullptr);
        return;
    }
    auto* box = new QMessageBox(QMessageBox::Warning, "Runs", text, QMessageBox::Ok, window());
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

bool Banner::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        complain(views::sentence(error.what()));
        return false;
    }
}

void Banner::present(const QString& text, const QColor& colour, QAction* offer) {
    // See-through, so that it suits a light and a dark window alike.
    QPalette tinted;
    tinted.setColor(QPalette::Window, QColor(colour.red(), colour.green(), colour.blue(), 48));
    setPalette(tinted);
    text_->setText(text);
    offer_->setDefaultAction(offer);
    offer_->setVisible(offer != nullptr);
    show();
}

} // namespace splitpoint::notebook
