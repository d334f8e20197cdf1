#pragma once

#include "db/summary.hpp"
#include "engine/results/whatif/forecast.hpp"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace splitpoint::db {
class Store;
}

namespace splitpoint::plots {
class ChartWidget;
}

namespace splitpoint::hardware {

class KnobForm;

/// A stored run's machine, or an empty one, with changes, and the curve that is predicted for it.
class WhatIfPanel : public QWidget {
public:
    WhatIfPanel();

    /// The store may be null, and must stay alive until the next call. Throws as the store does.
    void refresh(const db::Store* store);

    /// The command that predicts the same; empty while nothing is predicted.
    [[nodiscard]] std::string command() const;

private:
    QWidget* make_controls();
    void start_from(RunId id);
    void load_machine();
    void list_cards(const std::string& chosen);
    void choose_card(const QString& name);
    void edit(const whatif::Card& sheet);
    void predict();
    void show_obstacle(const QString& reason);

    const db::Store* store_ = nullptr;
    std::vector<db::RunSummary> runs_;
    RunId run_ = 0; ///< That the user chose; 0 for the latest.
    std::optional<whatif::MeasuredMachine> machine_;
    QString obstacle_; ///< Why there is no machine.
    std::vector<whatif::Card> sheets_;
    std::optional<whatif::Forecast> stored_;

    QComboBox* run_box_;
    QComboBox* precision_; ///< Of an empty machine.
    QComboBox* size_;
    QComboBox* card_;
    QLineEdit* search_;
    QPushButton* edit_sheet_;
    KnobForm* knobs_;
    QLabel* answer_;
    QLabel* reason_;
    QLabel* emulated_;
    QLabel* assumptions_;
    plots::ChartWidget* chart_;
    QTimer settle_; ///< Makes one prediction of a burst of changes.
};

} // namespace splitpoint::hardware
