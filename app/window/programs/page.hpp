#pragma once

#include "app/window/models/measurement.hpp"
#include "app/window/models/tuner.hpp"
#include "app/window/programs/profile_view.hpp"
#include "app/window/programs/steps.hpp"

class QMenu;

namespace splitpoint::programs {

class Runner;

/// The Programs page: profile a program, predict it, tune for it, and run it again under exec. It reads
/// nothing until it is first shown.
class Page : public QWidget {
    Q_OBJECT

public:
    Page();

    /// `store` is null if the database was refused; otherwise it has to stay alive until the next call.
    void set_workplace(const models::Workplace& workplace, db::Store* store);
    /// The hardware is absent while it is being detected. `obstacle` says why nothing can be started.
    void set_machine(const std::optional<Hardware>& hardware, const QString& obstacle);

    void open_run(RunId id);
    void stop();
    [[nodiscard]] bool busy() const;
    [[nodiscard]] QMenu* export_menu() const { return exports_; }

signals:
    void busy_changed();
    /// In passing, for the status bar.
    void noted(const QString& message);
    /// Stays until it is dismissed; empty when it no longer applies.
    void troubled(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Made when first needed, which keeps its chart out of the window's start.
    ProfileView& view();
    void make_export_menu();
    /// Reports what the work throws.
    void attempt(const std::function<void()>& work);
    void take(Step step);
    void start_profile();
    void start_tuning();
    void start_rerun();
    void begin_activity(const QString& text);
    void keep_profile(const exec::Summary& summary, const exec::Ending& ending);
    void load(RunId id);
    /// Reads the store again.
    void refresh();
    void predict();
    void offer_steps();
    [[nodiscard]] Steps::Offer tuning_offer() const;

    models::Workplace workplace_;
    db::Store* store_ = nullptr;
    std::optional<Hardware> hardware_;
    QString obstacle_;
    Run run_; ///< On show, if it has a profile.
    Findings findings_;
    std::optional<Profile> started_; ///< The command and folder of the profile that is being made.

    Steps* steps_;
    ProfileView* view_ = nullptr;
    QMenu* exports_;
    Runner* runner_;
    models::Tuner tuning_; ///< Last, so that their threads have ended before the other members go.
    models::Background predicting_;
};

} // namespace splitpoint::programs
