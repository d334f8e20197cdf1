#pragma once

#include "engine/results/whatif/ranking.hpp"

#include <QWidget>

class QLabel;
class QTabBar;

namespace splitpoint::views {
class TableView;
}

namespace splitpoint::plots {
class ChartWidget;
}

namespace splitpoint::hardware {

/// A ranking's answer, table, chart and notes. Where the table and the chart do not both fit, tabs choose.
class RankingView : public QWidget {
    Q_OBJECT

public:
    RankingView();

    void show_ranking(const Plan& problem, const whatif::Ranking& ranking, whatif::Criterion criterion);
    void show_problem(const QString& text);

signals:
    /// For the price or the figures of the contender in this place.
    void edit_requested(int row);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void share_room();

    QLabel* verdict_;
    QLabel* emulated_;
    QLabel* notes_;
    QTabBar* tabs_;
    views::TableView* table_;
    QWidget* chart_holder_ = nullptr; ///< Is hidden in the chart's place, which can so still be exported.
    plots::ChartWidget* chart_;
};

} // namespace splitpoint::hardware
