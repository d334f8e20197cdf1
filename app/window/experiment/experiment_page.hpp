#pragma once

#include "app/window/models/measurement.hpp"
#include "engine/results/charts/chart.hpp"

#include <QSplitter>

class QStackedWidget;

namespace splitpoint {
struct Grid;
}

namespace splitpoint::views {

class ExportMenu;
class FirstScreen;
class PlanPanel;
class RunView;

/// The plan on the left, and on the right the run that is being measured or was opened.
class ExperimentPage : public QSplitter {
    Q_OBJECT

public:
    ExperimentPage();

    /// `store` is null if the database was refused; otherwise it has to stay alive until the next call.
    void set_workplace(const models::Workplace& workplace, db::Store* store);
    /// Where new runs are measured. None can start until that machine's hardware is set.
    void set_remote(const Remote& remote);
    /// What keeps that machine from answering, such as its queue.
    void show_waiting(const QString& news);
    void set_hardware(const Hardware& hardware);
    /// Why nothing can be measured, or an empty string.
    void set_obstacle(const QString& reason);

    /// Also takes over the run's plan, unless that would lose the user's edits.
    void open_run(RunId id);
    void resume_run(RunId id);
    void show_first_screen() { show_run(nullptr); }
    void annotate(RunId id, const Annotation& annotation);
    void forget(const std::vector<RunId>& ids);

    void open_plan(const QString& path);
    void save_plan(const QString& path);
    void copy_command();
    void use_plan_of_run();
    /// Reports a faulty plan, or what `use` throws, after the sentence `failure`.
    void with_grid(const QString& failure, const std::function<void(const Grid&)>& use);

    [[nodiscard]] PlanPanel& plan_panel() const { return *plan_; }
    [[nodiscard]] FirstScreen& first_screen() const { return *first_screen_; }
    [[nodiscard]] RunView& run_view() const { return *view_; }
    [[nodiscard]] ExportMenu& export_menu() const { return *exports_; }
    [[nodiscard]] models::Measurement& measurement() { return measurement_; }

signals:
    /// In passing, for the status bar.
    void noted(const QString& message);
    /// Stays until it is dismissed; empty when it no longer applies.
    void troubled(const QString& message);

private:
    void connect_measurement();
    void show_run(std::shared_ptr<Run> run);
    /// Keeps up with a run on show that the command line, or another window, is measuring.
    void follow_other_program();
    void review_measuring();
    void measure_at(const splitpoint::Shape& shape, plots::Range shares);
    void extend(const QString& news, const Extension& extension);
    void conclude(const QString& problem);
    /// Reports what `action` throws.
    void attempt(const QString& failure, const std::function<void()>& action);

    models::Workplace workplace_;
    db::Store* store_ = nullptr;
    models::Measurement measurement_;
    std::optional<RunId> extended_;  ///< The run that the present measurement adds to.
    std::size_t earlier_points_ = 0; ///< What it had before.
    PlanPanel* plan_;
    ExportMenu* exports_;
    RunView* view_;
    QStackedWidget* right_;
    FirstScreen* first_screen_;
    QString devices_text_ = "Looking for devices…";
};

} // namespace splitpoint::views
