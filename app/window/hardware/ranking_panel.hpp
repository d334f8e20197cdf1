#pragma once

#include "engine/results/whatif/ranking.hpp"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLineEdit;
class QPushButton;

namespace splitpoint::db {
class Store;
}

namespace splitpoint::hardware {

class CardPicker;
class RankingView;

/// Measured devices and data sheets, ranked on the user's problem.
class RankingPanel : public QWidget {
public:
    RankingPanel();

    /// The store may be null, and must stay alive until the next call. Until the user chooses a problem, it
    /// is that of the latest trusted run. Throws as the store does.
    void refresh(const db::Store* store);

    /// Shows the list of cards, ready for a search.
    void choose_cards();

    /// The command that ranks the same; empty while nothing is ranked.
    [[nodiscard]] std::string command() const;

private:
    QLayout* make_controls();
    [[nodiscard]] whatif::Criterion criterion() const;
    void rank();
    /// The card of this name, or only the price of a measured device. An empty name makes a new card.
    void edit(const std::string& name, bool is_measured);

    const db::Store* store_ = nullptr;
    Plan latest_; ///< Gives the options that have no control here, such as a batch.
    bool is_chosen_ = false;
    bool has_typed_sizes_ = false;
    bool ranks_own_sheets_ = true; ///< All of them and no others, as `rank` does without --cards.
    std::optional<Plan> problem_;
    whatif::Ranking ranking_;

    QComboBox* workload_;
    QLineEdit* sizes_;
    QComboBox* precision_;
    QComboBox* memory_;
    QLineEdit* accuracy_;
    QComboBox* criterion_;
    QPushButton* cards_;
    CardPicker* picker_;
    RankingView* view_;
    QTimer settle_; ///< Waits for a pause in typing.
};

} // namespace splitpoint::hardware
