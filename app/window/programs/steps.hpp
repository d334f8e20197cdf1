#pragma once

#include "db/summary.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QSpinBox;
class QVBoxLayout;

namespace splitpoint::programs {

enum class Step { profile, tune, rerun };

/// The left of the page: the three steps from a slow program to a faster one.
class Steps : public QWidget {
    Q_OBJECT

public:
    /// Whether a step can be taken, and a sentence on what it does or why not.
    struct Offer {
        bool possible = false;
        QString text;
    };

    Steps();

    [[nodiscard]] QString command() const;
    [[nodiscard]] QString folder() const;
    void set_program(const QString& command, const QString& folder);

    /// `shown` is 0 if none is on show.
    void set_profiles(const std::vector<db::RunSummary>& profiles, RunId shown);
    void set_hardware(const Hardware& hardware);
    /// Empty for the default.
    [[nodiscard]] std::vector<std::string> devices() const;
    [[nodiscard]] double tuning_s() const;

    /// The button of the `next` step stands out.
    void set_offers(const std::array<Offer, 3>& offers, Step next);
    /// An empty text ends it. Without a fraction the bar only shows that something runs.
    void set_activity(const QString& text, std::optional<double> fraction = {});

signals:
    void step_requested(splitpoint::programs::Step step);
    void stop_requested();
    void profile_chosen(splitpoint::RunId id);
    void devices_changed();

private:
    void add_step(QVBoxLayout& column, Step step, const QString& name, const QString& text);

    QLineEdit* command_;
    QLineEdit* folder_;
    QComboBox* stored_;
    QComboBox* device_;
    QSpinBox* limit_;
    std::array<QPushButton*, 3> buttons_{};
    std::array<QLabel*, 3> hints_{};
    QWidget* form_;
    QWidget* activity_;
    QLabel* status_;
    QProgressBar* progress_;
};

} // namespace splitpoint::programs
