#pragma once

#include "engine/results/charts/overview/describe.hpp"

#include <QWidget>

class QComboBox;
class QMenu;
class QToolButton;

namespace splitpoint::overview {

/// A row that chooses what the overview's chart shows. Choices last from one overview to the next, as far as
/// that has their settings.
class Controls : public QWidget {
    Q_OBJECT

public:
    explicit Controls(QWidget* parent = nullptr);

    /// The overview has to last until the next is set.
    void set_overview(const Overview& overview);
    [[nodiscard]] ChartRequest request() const;

signals:
    void changed();

private:
    void show_arrangement();
    void give_part(std::string Wishes::*part, const QComboBox& box);
    void hold(const std::string& key, const std::string& level);
    void fill_hold_menu();

    const Overview* overview_ = nullptr;
    Wishes wishes_;
    Arrangement parts_;
    QComboBox* measure_;
    QComboBox* x_;
    QComboBox* colour_;
    QComboBox* panel_;
    QToolButton* only_;
    QMenu* hold_menu_;
};

} // namespace splitpoint::overview
