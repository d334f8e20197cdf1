#include "app/window/hardware/whatif_panel.hpp"

#include "app/services/session/evidence.hpp"
#include "app/services/session/own_cards.hpp"
#include "app/window/hardware/card_dialog.hpp"
#include "app/window/hardware/describe.hpp"
#include "app/window/hardware/knob_form.hpp"
#include "app/window/hardware/parts.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/whatif/card_search.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "engine/results/whatif/problem.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <fmt/core.h>

namespace splitpoint::hardware {
namespace {

constexpr std::size_t most_listed_runs = 200;

/// The CPU has no entry in the list of GPUs.
std::vector<std::size_t> accelerator_positions(const db::RunSummary& run) {
    std::vector<std::size_t> positions;
    for (std::size_t position = 0; position < run.devices.size(); ++position) {
        if (!is_cpu(run.devices[position])) {
            positions.push_back(position);
        }
    }
    return positions;
}

} // namespace

WhatIfPanel::WhatIfPanel()
    : run_box_(views::named_combo("whatif-run", "Stored run")),
      precision_(views::named_combo("whatif-precision", "Precision")),
      size_(views::named_combo("whatif-size", "Size")), card_(views::named_combo("whatif-card", "GPU")),
      search_(new QLineEdit), edit_sheet_(new QPushButton("Details…")), knobs_(new KnobForm),
      answer_(views::heading_label({}, 1.25)), reason_(views::text_label()),
      emulated_(views::heading_label({})), assumptions_(views::text_label({}, "muted")),
      chart_(new plots::ChartWidget) {
    answer_->setObjectName("whatif-answer");
    reason_->setObjectName("whatif-reason");
    emulated_->setObjectName("whatif-emulated");
    chart_->setObjectName("whatif-chart");
    chart_->setMinimumHeight(least_chart_height);
    auto* result = new QWidget;
    QVBoxLayout* column = card_column(*result);
    QLabel* mark = views::heading_label("Predicted, not measured");
    views::set_tone(*mark, "warning");
    for (QLabel* label : {mark, answer_, reason_, emulated_}) {
        column->addWidget(label);
    }
    column->addWidget(chart_, 1);
    column->addWidget(small_print(assumptions_));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(make_controls());
    row->addWidget(result, 1);

    settle_.setSingleShot(true);
    connect(&settle_, &QTimer::timeout, this, &WhatIfPanel::predict);
    connect(knobs_, &KnobForm::changed, &settle_, qOverload<>(&QTimer::start));
    connect(size_, &QComboBox::currentTextChanged, this, [this] {
        chart_->reset_zoom();
        settle_.start();
    });
    connect(run_box_, &QComboBox::activated, this,
            [this](int index) { start_from(runs_.empty() ? 0 : runs_.at(index).id); });
    connect(precision_, &QComboBox::activated, this, &WhatIfPanel::load_machine);
    connect(card_, &QComboBox::activated, this, &WhatIfPanel::load_machine);
    connect(edit_sheet_, &QPushButton::clicked, this, [this] {
        if (const std::optional<whatif::Card> card = knobs_->changes().card) {
            edit(*card);
        }
    });
}

void WhatIfPanel::refresh(const db::Store* store) {
    run_ = store == store_ ? run_ : 0;
    store_ = store;
    runs_ = store != nullptr ? predictable_runs(*store) : std::vector<db::RunSummary>();
    std::size_t listed = 0;
    std::erase_if(runs_,
                  [&](const db::RunSummary& run) { return ++listed > most_listed_runs && run.id != run_; });
    QStringList choices;
    std::ranges::transform(runs_, std::back_inserter(choices), run_choice);
    refill(*run_box_, runs_.empty() ? QStringList("No run yet: a card alone, in gemm") : choices);
    precision_->setVisible(runs_.empty());
    qobject_cast<QFormLayout*>(precision_->parentWidget()->layout())
        ->labelForField(precision_)
        ->setVisible(runs_.empty());
    run_box_->view()->setMinimumWidth(run_box_->view()->sizeHintForColumn(0));
    const auto chosen = std::ranges::find(runs_, run_, &db::RunSummary::id);
    run_box_->setCurrentIndex(chosen == runs_.end() ? 0 : static_cast<int>(chosen - runs_.begin()));
    list_cards(knobs_->changes().card ? knobs_->changes().card->name : "");
    load_machine();
}

void WhatIfPanel::start_from(RunId id) {
    run_ = id;
    chart_->reset_zoom();
    try {
        refresh(store_);
    } catch (const std::exception& error) {
        show_obstacle(views::sentence(error.what()));
    }
}

void WhatIfPanel::list_cards(const std::string& chosen) {
    QStringList choices;
    if (!runs_.empty()) {
        const db::RunSummary& run = runs_[run_box_->currentIndex()];
        for (const std::size_t position : accelerator_positions(run)) {
            choices << QString::fromStdString(
                printable(run.device_names[position] + " (" + run.devices[position] + ")"));
        }
    }
    if (choices.isEmpty()) {
        choices << "None";
    }
    sheets_ = data_sheets(store_ != nullptr ? own_cards(*store_).read() : std::vector<whatif::Card>());
    for (const whatif::Card& card : sheets_) {
        choices << QString::fromStdString(printable(card.name) + (card.is_built_in() ? "" : " (data sheet)"));
    }
    refill(*card_, choices);
    card_->view()->setMinimumWidth(card_->view()->sizeHintForColumn(0));
    if (const whatif::Card* sheet = card_named(sheets_, chosen)) {
        card_->setCurrentIndex(card_->count() - static_cast<int>(sheets_.data() + sheets_.size() - sheet));
    }
}

void WhatIfPanel::load_machine() {
    const RunId earlier = machine_ ? machine_->run : -1;
    machine_.reset();
    stored_.reset();
    obstacle_ = "Choose a GPU to predict it alone. To see how it would share the work with your CPU, use Run "
                "or Find on "
                "the Experiment page first.";
    const auto sheet = card_->currentIndex() - (card_->count() - std::ssize(sheets_));
    try {
        if (!runs_.empty()) {
            const db::RunSummary& summary = runs_[run_box_->currentIndex()];
            const std::vector<std::size_t> positions = accelerator_positions(summary);
            const Run run = load_for_prediction(*store_, summary.id);
            const std::optional<Run> probed = probes_beside(*store_, run);
            machine_ = whatif::machine_of(run, probed ? &*probed : nullptr,
                                          sheet < 0 && card_->currentIndex() > 0
                                              ? summary.devices[positions.at(card_->currentIndex())]
                                              : "");
        } else if (sheet >= 0) {
            const Plan asked{.precision = parse_name<Precision>(precision_->currentText().toStdString())};
            machine_ = whatif::empty_machine(whatif::problem_like(asked, whatif::usual_sizes(asked)));
        }
    } catch (const std::exception& error) {
        obstacle_ = views::sentence(error.what());
    }
    QStringList sizes;
    for (const Shape& shape : machine_ ? machine_->sizes() : std::vector<Shape>()) {
        sizes << QString::fromStdString(format_shape(shape));
    }
    const QString typed = size_->currentText();
    refill(*size_, sizes);
    size_->setEditText(machine_ ? typed : QString());
    if (machine_ && machine_->run != earlier) {
        size_->setCurrentIndex(size_->count() - 1);
        size_->setEditText(sizes.back());
    }
    edit_sheet_->setEnabled(sheet >= 0);
    knobs_->set_machine(machine_ ? &*machine_ : nullptr,
                        sheet >= 0 ? std::optional(sheets_[sheet]) : std::nullopt);
    predict();
}

void WhatIfPanel::choose_card(const QString& name) {
    try {
        list_cards(sheet_named(sheets_, name.toStdString()).name);
        load_machine();
    } catch (const std::exception& error) {
        show_obstacle(views::sentence(error.what()));
    }
}

void WhatIfPanel::edit(const whatif::Card& sheet) {
    try {
        if (store_ == nullptr) {
            return;
        }
        if (const auto saved = edit_sheet(this, own_cards(*store_), sheet)) {
            list_cards(*saved);
            load_machine();
        }
    } catch (const std::exception& error) {
        show_obstacle(views::sentence(error.what()));
    }
}

void WhatIfPanel::predict() {
    settle_.stop();
    if (!machine_) {
        show_obstacle(obstacle_);
        return;
    }
    try {
        const whatif::Changes& changes = knobs_->changes();
        const Shape shape =
            whatif::problem_like(machine_->plan, {parse_shape(size_->currentText().toStdString())})
                .sizes.front();
        if (!stored_ || stored_->shape != shape) {
            stored_ = forecast(*machine_, {}, shape);
        }
        const whatif::Forecast changed =
            changes == whatif::Changes() ? *stored_ : forecast(*machine_, changes, shape);
        answer_->setText(QString::fromStdString(answer(changed, *stored_, changes)));
        reason_->setText(QString::fromStdString(reason(changed)));
        const auto emulated = emulated_forecast(*machine_, changes, changed);
        emulated_->setText(QString::fromStdString(emulated ? emulated->sentence : ""));
        emulated_->setVisible(emulated.has_value());
        views::set_tone(*emulated_, emulated && emulated->forecast ? "" : "muted");
        QStringList notes;
        for (const std::string& note : assumptions(*machine_, changes)) {
            notes << QString::fromStdString(note);
        }
        if (emulated && emulated->forecast) {
            notes << QString::fromStdString(emulated->assumption);
        }
        assumptions_->setText(notes.join(' '));
        chart_->set_chart(machine_->run > 0
                              ? describe_forecast(*machine_, changes, *stored_, changed, emulated)
                              : describe_card_alone(*machine_, changes, shape));
    } catch (const std::exception& error) {
        show_obstacle(views::sentence(error.what()));
    }
}

void WhatIfPanel::show_obstacle(const QString& reason) {
    for (QLabel* label : {answer_, reason_, emulated_, assumptions_}) {
        label->clear();
    }
    chart_->set_chart({.empty = reason.toStdString()});
}

std::string WhatIfPanel::command() const {
    if (!machine_ || answer_->text().isEmpty()) {
        return {};
    }
    const bool is_later_card = !knobs_->changes().card && card_->currentIndex() > 0 && machine_->card;
    return fmt::format("splitpoint-cli whatif {} --sizes {}{}{}",
                       machine_->run > 0 ? std::to_string(machine_->run)
                                         : "--precision " + precision_->currentText().toStdString(),
                       shell_word(size_->currentText().trimmed().toStdString()),
                       is_later_card ? " --device " + shell_word(machine_->card->id) : "", knobs_->flags());
}

} // namespace splitpoint::hardware
