#pragma once

#include "app/services/exec/policy.hpp"
#include "app/window/models/tuner.hpp"

#include <QDialog>

class QLabel;
class QProgressBar;
class QPushButton;

namespace splitpoint::views {

class TableView;

/// Shows which of a program's calls `splitpoint-cli exec` would take, tunes for more, exports that as a
/// policy, and gives the command to type. Closing it stops the tuning.
class PolicyDialog : public QDialog {
public:
    /// `hardware` is that of the workplace's machine, and absent until it has been detected.
    PolicyDialog(models::Workplace workplace, const std::optional<Hardware>& hardware, QWidget* parent);

    void export_to(const QString& path);
    /// For while the window measures something else.
    void forbid_tuning();

private:
    /// Null unless a stored run has measured emulation.
    QWidget* emulation_choice();
    void start_or_stop_tuning();
    void show_policy();
    /// Returns what the policy does, or why there is none.
    QString derive();
    void show_command(const std::string& options);
    void say(const QString& text, const char* tone);
    [[nodiscard]] bool is_remote() const { return !workplace_.remote.via.empty(); }

    models::Workplace workplace_;
    std::optional<Hardware> hardware_;
    std::optional<double> emulation_; ///< The accuracy, if the policy may emulate.
    exec::Policy policy_;             ///< Without rules if there is none.
    QLabel* verdict_;
    TableView* rules_;
    QLabel* command_;
    QLabel* outcome_;
    QProgressBar* progress_;
    QPushButton* tune_ = nullptr;
    QPushButton* export_ = nullptr;
    QPushButton* copy_ = nullptr;
    models::Tuner tuner_;
};

} // namespace splitpoint::views
