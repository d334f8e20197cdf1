#pragma once

#include "engine/results/analysis/verdict.hpp"

#include <QWidget>

class QAction;
class QLabel;
class QToolButton;
class QTreeView;

namespace splitpoint::models {
class TableModel;
}

namespace splitpoint::views {

/// The run's name and state, the answer for each size, and how sure the chosen one is.
class AnswerPanel : public QWidget {
    Q_OBJECT

public:
    AnswerPanel();

    void show_run(const Run& run, const std::vector<analysis::Verdict>& verdicts,
                  std::optional<Shape> chosen);

    /// On a short screen it shows fewer sizes and one line of detail, and has a button for the rest.
    void set_compact(bool compact);

    /// Their buttons are beside the run's state, for as long as they are visible.
    QAction* const resume_action;
    QAction* const settle_action;

signals:
    /// A position among the verdicts.
    void size_chosen(int position);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Makes room for the longest detail of the run, so that the chart stays still while the wording changes.
    void fit();
    /// Where the name and the state do not fit side by side, the state gives way first.
    void fit_heading();

    QLabel* name_;
    QLabel* state_;
    models::TableModel* model_;
    QTreeView* list_;
    QLabel* detail_;
    QToolButton* more_;
    QString whole_name_;
    QString whole_state_;
    QString brief_state_;
    QString whole_detail_;
    QString longest_detail_;
    int sizes_ = 1;
    bool compact_ = false;
    RunId run_id_ = 0;
    bool showing_ = false;
};

} // namespace splitpoint::views
