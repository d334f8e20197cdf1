#include "app/window/programs/profile_view.hpp"

#include "app/window/plots/chart_widget.hpp"
#include "app/window/widgets/table_view.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/charts/describe_profile.hpp"
#include "engine/results/profile/tables.hpp"
#include "engine/results/profile/words.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace splitpoint::programs {
namespace {

constexpr std::size_t most_shapes_shown = 500;
constexpr qsizetype most_output_at_once = 20'000;

void put_sentences(QLabel& label, const std::vector<std::string>& sentences) {
    label.setText(QString::fromStdString(printable(joined(sentences, " "))));
    label.setVisible(!label.text().isEmpty());
}

} // namespace

ProfileView::ProfileView()
    : headline_(views::heading_label({}, 1.15)), outcome_(views::heading_label({}, 1.15)),
      prediction_(views::text_label()), notes_(views::text_label({}, "muted")),
      subject_(views::named_combo("program-subject", "What to predict for")), subject_row_(new QWidget),
      chart_(new plots::ChartWidget), tabs_(views::flat_tabs({"Routines", "Shapes", "Cards", "Output"})),
      routines_(
          new views::TableView("program-routines", "The routines that a program calls are listed here.")),
      shapes_(new views::TableView("program-shapes", "The sizes of its calls are listed here.")),
      cards_(new views::TableView("program-cards", "Its predicted time with each card is listed here.")),
      output_(new QPlainTextEdit) {
    chart_->setObjectName("program-chart");
    chart_->set_titled(false);
    chart_->setMinimumHeight(120);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(chart_);
    splitter->addWidget(make_tables());
    splitter->setSizes({1000, 1000});
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 6, 8, 6);
    column->addWidget(make_answer());
    column->addWidget(splitter, 1);
    // What it shows follows from its size, and so must not set that.
    column->setSizeConstraint(QLayout::SetNoConstraint);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    connect(subject_, &QComboBox::currentIndexChanged, this, [this] {
        chosen_card_ = subject_->currentData().toString();
        present();
    });
    connect(cards_, &QTableView::clicked, this,
            [this](const QModelIndex& cell) { subject_->setCurrentIndex(cell.row() + 1); });
    present();
}

QWidget* ProfileView::make_answer() {
    QFrame* frame = views::card();
    auto* column = new QVBoxLayout(frame);
    column->setContentsMargins(12, 8, 12, 8);
    column->setSpacing(3);
    for (const auto& [label, name] : {std::pair{headline_, "program-headline"},
                                      {outcome_, "program-outcome"},
                                      {prediction_, "program-prediction"},
                                      {notes_, "program-notes"}}) {
        label->setObjectName(name);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        column->addWidget(label);
    }
    return frame;
}

QWidget* ProfileView::make_tables() {
    tabs_->setObjectName("program-tabs");
    output_->setObjectName("program-output");
    output_->setReadOnly(true);
    output_->setFrameShape(QFrame::NoFrame);
    output_->setMaximumBlockCount(2000);
    output_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    output_->setPlaceholderText("What the program prints appears here.");
    auto* stack = new QStackedWidget;
    for (QWidget* each : std::initializer_list<QWidget*>{routines_, shapes_, cards_, output_}) {
        stack->addWidget(each);
    }
    connect(tabs_, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
    auto* chooser = new QHBoxLayout(subject_row_);
    chooser->setContentsMargins({});
    chooser->addWidget(new QLabel("Predict for"));
    chooser->addWidget(subject_);
    auto* top = new QHBoxLayout;
    top->addWidget(tabs_, 1);
    top->addWidget(subject_row_);
    QFrame* frame = views::card();
    auto* column = new QVBoxLayout(frame);
    column->setContentsMargins(6, 4, 6, 4);
    column->setSpacing(2);
    column->addLayout(top);
    column->addWidget(stack, 1);
    return frame;
}

void ProfileView::set_findings(Findings findings) {
    if (findings.profile != findings_.profile || (findings.after && !findings_.after)) {
        chosen_card_.reset();
        chart_->reset_zoom();
    }
    findings_ = std::move(findings);
    list_subjects();
    cards_->set_table(findings_.profile && findings_.outlook
                          ? cards_table(*findings_.profile, *findings_.outlook)
                          : tables::Table());
    present();
}

void ProfileView::show_tab(Tab tab) {
    tabs_->setCurrentIndex(static_cast<int>(tab));
}

void ProfileView::clear_output() {
    output_->clear();
}

void ProfileView::add_output(const QString& text) {
    output_->moveCursor(QTextCursor::End);
    output_->insertPlainText(text.right(most_output_at_once).replace("\r\n", "\n").replace('\r', '\n'));
    output_->ensureCursorVisible();
}

void ProfileView::list_subjects() {
    const QSignalBlocker quiet(subject_);
    subject_->clear();
    if (!findings_.outlook) {
        return;
    }
    const exec::ProgramOutlook& outlook = *findings_.outlook;
    subject_->addItem("This machine", QString());
    for (const exec::ProgramForecast& each : outlook.cards) {
        subject_->addItem(models::cut_short(printable(each.card), 40), QString::fromStdString(each.card));
    }
    // Without a GPU, the question is what the best card would do.
    const bool has_own =
        outlook.here.account || outlook.here.wants_tuning || findings_.after || outlook.cards.empty();
    subject_->setCurrentIndex(chosen_card_ ? std::max(subject_->findData(*chosen_card_), 0)
                                           : (has_own ? 0 : 1));
}

const exec::ProgramForecast* ProfileView::forecast() const {
    if (!findings_.outlook) {
        return nullptr;
    }
    const int index = subject_->currentIndex();
    return index > 0 ? &findings_.outlook->cards.at(index - 1) : &findings_.outlook->here;
}

void ProfileView::show_answer(const Profile& profile) {
    put_sentences(*headline_, {profiles::headline(profile)});
    std::vector<std::string> notes = profiles::remarks(profile);
    if (findings_.after) {
        put_sentences(*outcome_, {profiles::before_and_after(profile, findings_.after->account)});
        for (const Warning& warning : findings_.after->warnings) {
            notes.push_back(views::sentence(QString::fromStdString(warning.message)).toStdString());
        }
    }
    if (const exec::ProgramForecast* chosen = forecast(); chosen != nullptr && findings_.outlook) {
        const exec::ProgramOutlook& outlook = *findings_.outlook;
        put_sentences(*prediction_, {outlook.here.sentence, chosen == &outlook.here ? "" : chosen->sentence});
        notes.push_back(outlook.ceiling);
        std::ranges::copy(chosen->assumptions, std::back_inserter(notes));
        notes.push_back(findings_.after ? "" : findings_.tuning);
    } else {
        put_sentences(*prediction_, {"Predicting…"});
    }
    put_sentences(*notes_, notes);
}

void ProfileView::present() {
    subject_row_->setVisible(findings_.outlook.has_value());
    outcome_->hide();
    if (!findings_.profile) {
        put_sentences(*headline_, {"Would a GPU make your program faster?"});
        put_sentences(
            *prediction_,
            {"Type its command on the left and press Profile. Splitpoint runs it once, times its calls of "
             "BLAS and LAPACK, and predicts its time on this machine and with each card of the catalogue."});
        put_sentences(*outcome_,
                      {findings_.tuning,
                       findings_.tuning.empty() ? "" : "File > Use in your programs shows the policy."});
        put_sentences(*notes_, {"That needs no GPU and no change to the program. It works with NumPy, SciPy, "
                                "scikit-learn, Julia, R and Octave, and with C, C++ and Fortran programs."});
        chart_->set_chart({.empty = "A profile's chart appears here."});
        routines_->set_table({});
        shapes_->set_table({});
        return;
    }
    show_answer(*findings_.profile);
    std::vector<profiles::Account> accounts{{"profiled", *findings_.profile}};
    const exec::ProgramForecast* chosen = forecast();
    if (chosen != nullptr && chosen->account) {
        accounts.push_back(*chosen->account);
        accounts.back().label += chosen->card.empty() ? "" : " with " + printable(chosen->card);
    }
    // What ran here says nothing of another card.
    if (findings_.after && (chosen == nullptr || chosen->card.empty())) {
        accounts.push_back(findings_.after->account);
    }
    chart_->set_chart(plots::describe_profile(accounts));
    routines_->set_table(profiles::routines_table(accounts));
    profiles::Account by_shape = accounts.front();
    if (accounts.size() > 1 && accounts[1].is_predicted) {
        by_shape.reasons = accounts[1].reasons;
    }
    shapes_->set_table(shapes_table(by_shape, most_shapes_shown));
}

} // namespace splitpoint::programs
