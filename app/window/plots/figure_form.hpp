#pragma once

#include "engine/results/charts/figure.hpp"

#include <QObject>

#include <array>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QListWidget;
class QTabWidget;

namespace splitpoint::plots {

/// The figure dialog's fields for a Figure, as tabs. They keep whatever is typed.
class FigureForm : public QObject {
    Q_OBJECT

public:
    /// The chart has to outlive the form.
    FigureForm(const Chart& chart, QTabWidget& tabs);

    void set_figure(const Figure& figure);
    void set_headings(bool title, bool subtitle);
    /// Throws InputError.
    [[nodiscard]] Figure figure() const;

signals:
    void changed();

private:
    struct TextField {
        QCheckBox* shown = nullptr;
        QLineEdit* text = nullptr;
    };

    QWidget* make_texts();
    QWidget* make_axes();
    QWidget* make_curves();
    /// Shows in the empty fields what stands in for them.
    void show_defaults();

    const Chart& chart_;
    std::array<TextField, 4> texts_;
    std::array<QLineEdit*, 4> limits_{};
    QComboBox* share_labels_ = nullptr;
    QComboBox* share_axis_ = nullptr;
    QComboBox* legend_ = nullptr;
    QCheckBox* notes_ = nullptr;
    QListWidget* curves_ = nullptr;
};

} // namespace splitpoint::plots
