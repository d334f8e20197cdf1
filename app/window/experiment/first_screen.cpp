#include "app/window/experiment/first_screen.hpp"

#include "app/services/session/examples.hpp"
#include "app/window/models/table_model.hpp"
#include "app/window/widgets/widgets.hpp"

#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

namespace splitpoint::views {
namespace {

constexpr int widest_column = 760;

/// A button with a title and a sentence, which wraps.
class Tile : public QPushButton {
public:
    Tile(const QString& name, const QString& title, const QString& text) {
        setObjectName(name);
        setProperty("tile", true);
        setAccessibleName(title);
        setAccessibleDescription(text);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(14, 10, 14, 10);
        column->setSpacing(3);
        column->addWidget(heading_label(title, 1.1));
        column->addWidget(text_label(text, "muted"));
        column->addStretch();
    }

    [[nodiscard]] QSize sizeHint() const override { return layout()->sizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return layout()->minimumSize(); }
};

} // namespace

FirstScreen::FirstScreen() : devices_(text_label()) {
    setObjectName("card");
    devices_->setObjectName("welcome-devices");

    auto* jobs = new QGridLayout;
    jobs->setSpacing(10);
    const auto add_job = [&](Job job, const char* name, const QString& title, const QString& text) {
        auto* tile = new Tile(name, title, text);
        connect(tile, &QPushButton::clicked, this, [this, job] { emit job_chosen(job); });
        jobs->addWidget(tile, jobs->count() / 2, jobs->count() % 2);
    };
    add_job(Job::tutorial, "job-tutorial", "Take the tutorial",
            "From a first measurement to a figure, with pictures and a glossary.");
    add_job(Job::grid, "job-grid", "Measure many settings",
            "Precisions, kinds of memory and thread counts, as one queue of runs.");
    add_job(Job::figure, "job-figure", "Make a figure for a paper",
            "Your latest run, or an example, sized for a column or a slide.");
    add_job(Job::card, "job-card", "Choose a graphics card",
            "Rank the built-in cards for your problem. You need own none of them.");

    auto* samples = new QHBoxLayout;
    QLabel* invitation = text_label("Or open a measured example:", "muted");
    invitation->setWordWrap(false);
    samples->addWidget(invitation);
    for (const Example& example : examples()) {
        const QString id = QString::fromUtf8(example.id);
        auto* button = new QPushButton(QString::fromUtf8(example.title));
        button->setObjectName("example-" + id);
        button->setToolTip(models::plain_tip(QString::fromUtf8(example.description)));
        connect(button, &QPushButton::clicked, this, [this, id] { emit example_chosen(id); });
        samples->addWidget(button);
    }
    samples->addStretch();

    auto* middle = new QWidget;
    middle->setMaximumWidth(widest_column);
    auto* column = new QVBoxLayout(middle);
    column->setSpacing(12);
    column->addStretch(2);
    column->addWidget(heading_label("How should this machine divide a matrix product?", 1.5));
    column->addWidget(text_label("Press Run, on the left, to time each way of sharing the work between these "
                                 "devices. Find goes straight to the best one. Every run is kept.",
                                 "muted"));
    column->addWidget(devices_);
    column->addLayout(jobs);
    column->addLayout(samples);
    column->addStretch(3);

    auto* page = new QWidget;
    auto* row = new QHBoxLayout(page);
    row->addStretch();
    row->addWidget(middle, 1);
    row->addStretch();
    QScrollArea* scroller = scroller_for(page);
    scroller->viewport()->setAutoFillBackground(false);
    page->setAutoFillBackground(false);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 2, 2);
    layout->addWidget(scroller);
}

void FirstScreen::show_devices(const QString& text, bool is_trouble) {
    devices_->setText(text);
    set_tone(*devices_, is_trouble ? "bad" : "");
}

} // namespace splitpoint::views
