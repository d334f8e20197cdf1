#include "app/window/hardware/ranking_view.hpp"

#include "app/window/hardware/describe.hpp"
#include "app/window/hardware/parts.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "app/window/widgets/table_view.hpp"
#include "app/window/widgets/widgets.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTabBar>

#include <algorithm>
#include <array>

namespace splitpoint::hardware {
namespace {

using whatif::RankingColumn;

std::string emulated_tip(const whatif::Contender& native) {
    const std::string meaning = "The same product, emulated on int8 matrix units";
    if (!native.emulated) {
        return meaning + ". To measure that, add emulation to the methods of a run.";
    }
    return meaning + ": " + rate_text(*native.emulated) +
           (native.emulated->basis == whatif::Basis::measured ? ", measured." : ", predicted.") +
           (native.emulated->is_runnable ? "" : " Splitpoint cannot emulate on this maker's cards.");
}

/// The table for a window: shorter, with a tip for every figure, and a prompt where the user can enter one.
tables::Table editable_ranking(const whatif::Ranking& ranking, whatif::Criterion criterion) {
    constexpr std::array bases{
        std::pair{"measured", "A trusted run timed this device alone at these sizes."},
        std::pair{"scaled", "Predicted from what this device did at other sizes or shares."},
        std::pair{"data sheet", "Predicted from the card's published figures. Nothing was measured."}};
    tables::Table table = ranking_table(ranking, criterion);
    table.columns[RankingColumn::value].heading = "GFLOP/s ÷ price";
    for (std::size_t index = 0; index < table.rows.size(); ++index) {
        std::vector<tables::Cell>& cells = table.rows[index].cells;
        tables::Cell& device = cells[RankingColumn::device];
        device = {.text = models::cut_short(device.text, 32).toStdString(), .tip = device.text};
        std::tie(cells[RankingColumn::basis].text, cells[RankingColumn::basis].tip) =
            bases.at(static_cast<std::size_t>(ranking.contenders[index].basis));
        cells[RankingColumn::time].tip =
            "To do every size once, alone, copies included unless the memory is resident.";
        cells[RankingColumn::emulated].tip = emulated_tip(ranking.contenders[index]);
        cells[RankingColumn::rate].tip =
            "Operations a second over that time. A TFLOP/s is 1000 GFLOP/s, or 10¹² operations.";
        cells[RankingColumn::energy].tip =
            "What the device alone uses in that time. Click to enter its power.";
        cells[RankingColumn::price].tip = "Your price, in any one currency. Click to enter it.";
        cells[RankingColumn::value].tip = "The rate for one unit of your currency. More is better.";
        for (const auto& [column, prompt] :
             {std::pair{RankingColumn::energy, "enter power…"}, {RankingColumn::price, "enter…"}}) {
            if (cells[column].text.empty()) {
                cells[column].text = prompt;
                cells[column].tone = tables::Tone::muted;
            }
        }
    }
    return table;
}

} // namespace

RankingView::RankingView()
    : verdict_(views::heading_label({}, 1.25)), emulated_(views::heading_label({})),
      notes_(views::text_label({}, "muted")), tabs_(views::flat_tabs({"Table", "Chart"})),
      table_(new views::TableView("rank-table", {})), chart_(new plots::ChartWidget) {
    verdict_->setObjectName("rank-verdict");
    emulated_->setObjectName("rank-emulated");
    notes_->setObjectName("rank-notes");
    tabs_->setObjectName("rank-tabs");
    chart_->setObjectName("rank-chart");
    chart_holder_ = scrolling(chart_);
    QVBoxLayout* column = card_column(*this);
    column->addWidget(verdict_);
    column->addWidget(emulated_);
    column->addWidget(tabs_);
    column->addWidget(table_, 1);
    column->addWidget(chart_holder_, 1);
    column->addWidget(small_print(notes_));
    // What it shows follows from its size, and so must not set that.
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    connect(tabs_, &QTabBar::currentChanged, this, &RankingView::share_room);
    connect(table_, &QTableView::activated, this,
            [this](const QModelIndex& cell) { emit edit_requested(cell.row()); });
    connect(table_, &QTableView::clicked, this, [this](const QModelIndex& cell) {
        if (cell.column() == RankingColumn::energy || cell.column() == RankingColumn::price) {
            emit edit_requested(cell.row());
        }
    });
}

void RankingView::show_ranking(const Plan& problem, const whatif::Ranking& ranking,
                               whatif::Criterion criterion) {
    QStringList notes;
    for (const auto* sentences : {&ranking.left_out, &ranking.assumptions}) {
        std::ranges::transform(*sentences, std::back_inserter(notes), QString::fromStdString);
    }
    notes << "Each device does every size once, alone. ≈, ≥ and ≤ mark what is predicted. Click a price to "
             "enter it. "
             "Runs that are untrusted or had a memory cap do not count.";
    verdict_->setText(QString::fromStdString(verdict(ranking, criterion)));
    emulated_->setText(QString::fromStdString(emulated_verdict(ranking, criterion)));
    emulated_->setVisible(!emulated_->text().isEmpty());
    views::set_tone(*verdict_, "");
    notes_->setText(notes.join(' '));
    chart_->reset_zoom();
    chart_->set_chart(
        ranking.contenders.empty()
            ? plots::Chart{.empty = "Tick the cards that you want to compare. Nothing has to be measured."}
            : describe_ranking(problem, ranking, criterion));
    table_->set_table(editable_ranking(ranking, criterion));
    table_->setColumnHidden(RankingColumn::where,
                            std::ranges::all_of(ranking.contenders, [](const whatif::Contender& each) {
                                return each.host.empty();
                            }));
    table_->setColumnHidden(RankingColumn::emulated,
                            std::ranges::all_of(ranking.contenders, [](const whatif::Contender& each) {
                                return !each.emulated && each.no_emulation.empty();
                            }));
    share_room();
}

void RankingView::show_problem(const QString& text) {
    verdict_->setText(text);
    views::set_tone(*verdict_, "bad");
    emulated_->hide();
    notes_->clear();
    chart_->set_chart({.empty = " "});
    table_->set_table(ranking_table({}, whatif::Criterion::time));
    share_room();
}

void RankingView::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    share_room();
}

void RankingView::share_room() {
    const int rows = table_->model()->rowCount();
    const int table_height = (rows + 2) * table_->verticalHeader()->defaultSectionSize();
    const int line = fontMetrics().lineSpacing();
    const int quarters = table_->isColumnHidden(RankingColumn::emulated) ? 5 : 7; // Of a line, for each row.
    const int chart_height = (7 + std::min(rows, most_ranked_in_chart) * quarters / 4) * line;
    chart_->setMinimumHeight(chart_height);
    const bool both_fit = rows == 0 || table_height + chart_height + 8 * line <= height();
    tabs_->setVisible(!both_fit);
    table_->setVisible(rows > 0 && (both_fit || tabs_->currentIndex() == 0));
    table_->setMinimumHeight(both_fit ? table_height : 0);
    table_->setMaximumHeight(both_fit ? table_height : QWIDGETSIZE_MAX);
    chart_holder_->setVisible(both_fit || tabs_->currentIndex() == 1);
}

} // namespace splitpoint::hardware
