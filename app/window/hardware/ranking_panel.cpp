#include "app/window/hardware/ranking_panel.hpp"

#include "app/services/session/evidence.hpp"
#include "app/services/session/own_cards.hpp"
#include "app/window/hardware/card_dialog.hpp"
#include "app/window/hardware/card_picker.hpp"
#include "app/window/hardware/parts.hpp"
#include "app/window/hardware/ranking_view.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "engine/results/whatif/problem.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace splitpoint::hardware {
namespace {

template <class Enum>
QString word_for(Enum value) {
    return QString::fromStdString(std::string(name_of(value)));
}

template <class Enum>
QStringList words_for(const std::vector<Enum>& values) {
    QStringList words;
    std::ranges::transform(values, std::back_inserter(words), word_for<Enum>);
    return words;
}

QString usual_sizes_of(const WorkloadKind& kind) {
    return QString::fromStdString(spell_sizes(whatif::usual_sizes({.workload = kind.name})));
}

} // namespace

RankingPanel::RankingPanel()
    : workload_(views::named_combo("rank-workload", "Workload")),
      sizes_(new QLineEdit(usual_sizes_of(workload_kinds().front()))),
      precision_(views::named_combo("rank-precision", "Precision")),
      memory_(views::named_combo("rank-memory", "Memory")), accuracy_(new QLineEdit),
      criterion_(views::named_combo("rank-by", "Rank by")), cards_(new QPushButton("Cards")),
      picker_(new CardPicker), view_(new RankingView) {
    auto* row = new QHBoxLayout;
    row->addWidget(picker_);
    row->addWidget(view_, 1);
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins({});
    rows->addLayout(make_controls());
    rows->addLayout(row, 1);

    settle_.setSingleShot(true);
    settle_.setInterval(250);
    connect(&settle_, &QTimer::timeout, this, &RankingPanel::rank);
    connect(sizes_, &QLineEdit::textEdited, this, [this] {
        is_chosen_ = true;
        has_typed_sizes_ = !sizes_->text().trimmed().isEmpty();
        settle_.start();
    });
    connect(accuracy_, &QLineEdit::textEdited, this, [this] {
        is_chosen_ = true;
        settle_.start();
    });
    connect(workload_, &QComboBox::activated, this, [this](int index) {
        refill(*precision_, words_for(workload_kinds()[index].precisions));
        if (!has_typed_sizes_) {
            sizes_->setText(usual_sizes_of(workload_kinds()[index]));
        }
    });
    for (const QComboBox* box : {workload_, precision_, memory_, criterion_}) {
        connect(box, &QComboBox::activated, this, [this, box] {
            is_chosen_ = is_chosen_ || box != criterion_;
            rank();
        });
    }
    connect(cards_, &QPushButton::toggled, picker_, &QWidget::setVisible);
    connect(picker_, &CardPicker::changed, this, &RankingPanel::rank);
    connect(picker_, &CardPicker::edit_requested, this,
            [this](const QString& name) { edit(name.toStdString(), false); });
    connect(view_, &RankingView::edit_requested, this, [this](int place) {
        const whatif::Contender contender = ranking_.contenders.at(place);
        edit(contender.name, contender.basis != whatif::Basis::data_sheet);
    });
}

QLayout* RankingPanel::make_controls() {
    for (const WorkloadKind& kind : workload_kinds()) {
        workload_->addItem(QString::fromStdString(kind.name));
    }
    precision_->addItems(words_for(workload_kinds().front().precisions));
    memory_->addItems(words_for(all_values<MemoryMode>()));
    criterion_->addItems({"time", "energy", "value"});
    sizes_->setObjectName("rank-sizes");
    sizes_->setToolTip("One size or several, such as 4096,8192 or 4096x1024x512");
    workload_->setToolTip("What is computed: gemm is a matrix product");
    precision_->setToolTip("The type of the numbers: f64 is double precision, and f32 single");
    memory_->setToolTip(
        "Where the matrices start: pinned and pageable are the host's memory, from which they are "
        "copied; resident is the card's own");
    accuracy_->setObjectName("rank-accuracy");
    accuracy_->setPlaceholderText("as native");
    accuracy_->setFixedWidth(fontMetrics().horizontalAdvance(accuracy_->placeholderText() + "00"));
    accuracy_->setToolTip(
        "The error that emulation may make in an element, as a fraction of |A||B|, such as 1e-8");
    criterion_->setToolTip("Value is the work for the money: the rate divided by your price");
    cards_->setObjectName("rank-cards");
    cards_->setToolTip("Show or hide the list of cards");
    cards_->setCheckable(true);
    cards_->setChecked(true);
    auto* row = new QHBoxLayout;
    row->addWidget(cards_);
    for (const auto& [text, field] : {std::pair<const char*, QWidget*>{"Workload", workload_},
                                      {"Sizes", sizes_},
                                      {"Precision", precision_},
                                      {"Accuracy", accuracy_},
                                      {"Memory", memory_},
                                      {"Rank by", criterion_}}) {
        auto* label = new QLabel(text);
        label->setBuddy(field);
        row->addSpacing(3);
        row->addWidget(label);
        row->addWidget(field);
    }
    return row;
}

void RankingPanel::refresh(const db::Store* store) {
    store_ = store;
    const auto runs =
        store != nullptr && !is_chosen_ ? predictable_runs(*store) : std::vector<db::RunSummary>();
    if (const WorkloadKind* kind = runs.empty() ? nullptr : find_kind(runs.front().workload)) {
        const db::RunSummary& run = runs.front();
        latest_ = whatif::plan_for_cards(store->load(run.id, db::Timelines::skip));
        workload_->setCurrentText(QString::fromStdString(run.workload));
        refill(*precision_, words_for(kind->precisions));
        precision_->setCurrentText(word_for(run.precision));
        memory_->setCurrentText(word_for(latest_.memory));
        const double accuracy = accuracy_of(latest_);
        accuracy_->setText(QString::fromStdString(accuracy > 0 ? spell_scalar(accuracy) : ""));
        const auto kept = std::min<std::ptrdiff_t>(std::ssize(run.sizes), whatif::most_sizes);
        sizes_->setText(QString::fromStdString(spell_sizes({run.sizes.end() - kept, run.sizes.end()})));
    }
    rank();
}

whatif::Criterion RankingPanel::criterion() const {
    return static_cast<whatif::Criterion>(criterion_->currentIndex());
}

void RankingPanel::rank() {
    settle_.stop();
    problem_.reset();
    ranking_ = {};
    if (store_ == nullptr) {
        return;
    }
    try {
        const std::string workload = workload_->currentText().toStdString();
        Plan asked = workload == latest_.workload ? latest_ : Plan{.workload = workload};
        asked.precision = parse_name<Precision>(precision_->currentText().toStdString());
        asked.memory = parse_name<MemoryMode>(memory_->currentText().toStdString());
        accuracy_->setEnabled(may_ask_for_emulation(asked));
        asked.options.erase("accuracy");
        if (const QString text = accuracy_->text().trimmed();
            may_ask_for_emulation(asked) && !text.isEmpty()) {
            plan_option("accuracy").set(asked, text.toStdString(), {});
        }
        const std::vector<whatif::Card> own = own_cards(*store_).read();
        picker_->set_sheets(data_sheets(own), asked.precision);
        const std::vector<whatif::Card> chosen = picker_->chosen();
        ranks_own_sheets_ = std::ranges::none_of(chosen, &whatif::Card::is_built_in) &&
                            std::ssize(chosen) == std::ranges::count_if(own, &whatif::Card::has_data_sheet);
        const Plan problem = whatif::problem_like(asked, parse_sizes(sizes_->text().toStdString()));
        ranking_ =
            whatif::rank(problem, runs_to_rank(*store_, problem), cards_to_rank(own, chosen), criterion());
        problem_ = problem;
        view_->show_ranking(problem, ranking_, criterion());
    } catch (const std::exception& error) {
        view_->show_problem(views::sentence(error.what()));
    }
}

void RankingPanel::choose_cards() {
    cards_->setChecked(true);
    picker_->begin_search();
}

void RankingPanel::edit(const std::string& name, bool is_measured) {
    if (store_ == nullptr) {
        return;
    }
    try {
        const whatif::CardStore file = own_cards(*store_);
        const std::vector<whatif::Card> sheets = data_sheets(file.read());
        const whatif::Card* sheet = card_named(sheets, name);
        if (is_measured ? edit_card(this, file, name, CardForm::price)
                        : edit_sheet(this, file, sheet != nullptr ? *sheet : whatif::Card{name})) {
            rank();
        }
    } catch (const std::exception& error) {
        view_->show_problem(views::sentence(error.what()));
    }
}

std::string RankingPanel::command() const {
    if (!problem_) {
        return {};
    }
    std::vector<std::string> words = command_arguments(*problem_);
    std::string line = "splitpoint-cli rank --by " + std::string(name_of(criterion()));
    for (const std::string& word : std::span(words).subspan(1)) {
        line += " " + shell_word(word);
    }
    std::vector<std::string> names;
    std::ranges::transform(picker_->chosen(), std::back_inserter(names), &whatif::Card::name);
    return ranks_own_sheets_ ? line : line + " --cards " + shell_word(joined(names, ","));
}

} // namespace splitpoint::hardware
