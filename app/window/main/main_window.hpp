#pragma once

#include "app/window/models/measurement.hpp"

#include <QMainWindow>
#include <QPointer>

class QStackedWidget;
class QTabBar;

namespace splitpoint::hardware {
class Page;
}

namespace splitpoint::machines {
class Picker;
}

namespace splitpoint::notebook {
class RunsPage;
}

namespace splitpoint::programs {
class Page;
}

namespace splitpoint::queue {
class Keeper;
}

namespace splitpoint::views {
class Banner;
class ExperimentPage;
} // namespace splitpoint::views

namespace splitpoint::window {

enum class Page { experiment, runs, hardware, programs };

/// The four pages and their menus. It can be shown at once, while the hardware is detected in the
/// background.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// A database that is refused leaves the window usable, and saying why.
    explicit MainWindow(models::Workplace workplace);
    ~MainWindow() override;

    void show_page(Page page);
    void open_run(RunId id);
    void open_database(const std::filesystem::path& file);

    [[nodiscard]] views::ExperimentPage& experiment() const { return *experiment_; }
    [[nodiscard]] hardware::Page& hardware_page() const { return *hardware_page_; }
    [[nodiscard]] programs::Page& programs_page() const { return *programs_page_; }
    /// Null while there is no database.
    [[nodiscard]] notebook::RunsPage* runs() const { return runs_; }

signals:
    /// Detection has ended, well or badly.
    void ready();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void make_file_menu();
    void make_other_menus();
    void update_menus();
    void keep_note(RunId id, int point, const QString& text);
    void adopt_runs_page();
    QWidget* make_refusal(const QString& reason);
    void ask_for_database();
    void make_queue();
    void connect_first_screen();
    void offer_grid();
    void offer_figure();
    /// Says why, and returns false, if there is no run to show.
    bool open_chosen_run(const std::function<RunId()>& choose);
    void connect_measuring();
    void change_machine(const Remote& remote);
    void detect();
    [[nodiscard]] bool is_measuring() const;
    [[nodiscard]] bool has_workload(RunId id, std::string_view workload) const;
    /// Says so, and returns false, if something is being measured.
    bool may_start();
    void run_again(const Plan& plan);
    /// Says what a long run will cost, and leaves starting it to the user.
    void offer_run(const QString& cost, const std::function<void()>& start);
    void resume_run(RunId id);
    void review_obstacles();
    void restore_layout();
    void save_layout() const;

    models::Workplace workplace_;
    std::unique_ptr<db::Store> store_;
    std::optional<Hardware> hardware_;
    QString detection_failure_;
    QTabBar* tabs_;
    views::Banner* banner_;
    QStackedWidget* pages_;
    views::ExperimentPage* experiment_;
    hardware::Page* hardware_page_;
    programs::Page* programs_page_;
    machines::Picker* picker_;
    notebook::RunsPage* runs_ = nullptr;
    queue::Keeper* queue_ = nullptr;
    QAction* start_queue_action_ = nullptr;
    QMenu* file_menu_ = nullptr;
    QMenu* edit_menu_ = nullptr;
    QAction* database_action_ = nullptr;
    QAction* multiply_action_ = nullptr;
    QPointer<QAction> shown_exports_;
    QAction* after_exports_ = nullptr;
    models::Background detection_;
};

} // namespace splitpoint::window
