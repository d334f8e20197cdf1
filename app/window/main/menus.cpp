#include "app/window/experiment/chart_panel.hpp"
#include "app/window/experiment/experiment_page.hpp"
#include "app/window/experiment/export_menu.hpp"
#include "app/window/experiment/multiply_dialog.hpp"
#include "app/window/experiment/plan_panel.hpp"
#include "app/window/experiment/policy_dialog.hpp"
#include "app/window/experiment/run_view.hpp"
#include "app/window/hardware/page.hpp"
#include "app/window/help/manual_window.hpp"
#include "app/window/machines/batch_dialog.hpp"
#include "app/window/machines/picker.hpp"
#include "app/window/main/main_window.hpp"
#include "app/window/notebook/runs_page.hpp"
#include "app/window/programs/page.hpp"
#include "app/window/widgets/theme.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/types/version.hpp"

#include <QActionGroup>
#include <QMenuBar>
#include <QMessageBox>
#include <QTabBar>

namespace splitpoint::window {
namespace {

constexpr const char* plan_filter = "Plans (*.json);;All files (*)";

void add_theme_menu(QMenu& view) {
    QMenu* menu = view.addMenu("&Theme");
    auto* group = new QActionGroup(menu);
    using views::Theme;
    for (const auto& [text, theme] :
         {std::pair{"As the &desktop", Theme::system}, {"&Light", Theme::light}, {"D&ark", Theme::dark}}) {
        QAction* action = menu->addAction(text, menu, [chosen = theme] {
            views::save_theme(chosen);
            views::apply_theme(chosen);
        });
        action->setCheckable(true);
        action->setChecked(theme == views::saved_theme());
        group->addAction(action);
    }
}

} // namespace

void MainWindow::make_file_menu() {
    file_menu_ = menuBar()->addMenu("&File");
    file_menu_->addAction("&Open plan…", QKeySequence::Open, this, [this] {
        if (const QString path = views::ask_file_to_open(this, "Open plan", plan_filter); !path.isEmpty()) {
            experiment_->open_plan(path);
            show_page(Page::experiment);
        }
    });
    file_menu_->addAction("&Save plan…", QKeySequence::Save, this, [this] {
        if (const QString path = views::ask_file_to_save(this, "Save plan", plan_filter, "plan.json");
            !path.isEmpty()) {
            experiment_->save_plan(path);
        }
    });
    file_menu_->addSeparator();
    after_exports_ = file_menu_->addSeparator();
    multiply_action_ = file_menu_->addAction("&Multiply files…", this, [this] {
        views::MultiplyDialog(workplace_, hardware_.value_or(Hardware()), this).exec();
    });
    file_menu_->addAction("Use in your &programs…", this, [this] {
        views::PolicyDialog dialog(workplace_, hardware_, this);
        if (is_measuring()) {
            dialog.forbid_tuning();
        }
        dialog.exec();
    });
    database_action_ = file_menu_->addAction("Open &database…", this, &MainWindow::ask_for_database);
    file_menu_->addSeparator();
    file_menu_->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::make_other_menus() {
    edit_menu_ = menuBar()->addMenu("&Edit");
    edit_menu_->addSeparator();
    edit_menu_->addAction("Copy the plan as a co&mmand", QKeySequence("Ctrl+Shift+K"), experiment_,
                          &views::ExperimentPage::copy_command);

    const views::PlanPanel& plan = experiment_->plan_panel();
    const views::ChartPanel& charts = experiment_->run_view().charts();
    QMenu* experiment = menuBar()->addMenu("E&xperiment");
    experiment->addActions(
        {plan.run_action, plan.find_action, plan.add_action, start_queue_action_, plan.stop_action});
    experiment->addSeparator();
    experiment->addAction(charts.measure_action);
    QAction* reuse_plan =
        experiment->addAction("&Use this run's plan", experiment_, &views::ExperimentPage::use_plan_of_run);
    experiment->addSeparator();
    experiment->addAction(picker_->manage_action());
    experiment->addAction("Write a Slurm &job array…", this, [this] {
        experiment_->with_grid("No job array was written.", [this](const Grid& sound) {
            machines::BatchDialog(only_plan(sound, "a job array"), workplace_.remote, this).exec();
        });
    });
    connect(experiment, &QMenu::aboutToShow, this,
            [=, this] { reuse_plan->setEnabled(experiment_->run_view().run() != nullptr); });

    QMenu* view = menuBar()->addMenu("&View");
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        view->addAction(tabs_->tabText(tab), QKeySequence(QString("Ctrl+%1").arg(tab + 1)), this,
                        [this, tab] { tabs_->setCurrentIndex(tab); });
    }
    view->addSeparator();
    view->addActions(charts.view_actions);
    view->addSeparator();
    view->addActions(
        {charts.log_action, charts.zoom_to_best_action, charts.reset_zoom_action, charts.maximise_action});
    view->addSeparator();
    add_theme_menu(*view);

    QMenu* help = menuBar()->addMenu("&Help");
    for (const auto& [text, page, keys] :
         {std::tuple{"&Tutorial", "tutorial.md", QKeySequence(QKeySequence::HelpContents)},
          {"&Glossary", "glossary.md", {}},
          {"Using the &charts", "window.md#views", {}},
          {"&Manual", "window.md", {}}}) {
        help->addAction(text, keys, this, [this, at = page] { help::ManualWindow::open_at(*this, at); });
    }
    help->addAction("&First screen and examples", this, [this] {
        experiment_->show_first_screen();
        show_page(Page::experiment);
    });
    help->addSeparator();
    help->addAction("&About", this, [this] {
        QMessageBox::about(
            this, "About Splitpoint",
            QString("<h3>Splitpoint %1</h3><p>A workbench for CPU/GPU matrix experiments. "
                    "Free software under the GPL, version 3 or later.</p><p>Runs are kept in<br>%2</p>")
                .arg(QString::fromStdString(std::string(product_version())),
                     QString::fromStdString(workplace_.database.string()).toHtmlEscaped()));
    });
}

void MainWindow::update_menus() {
    const bool idle = !is_measuring();
    picker_->setEnabled(idle);
    database_action_->setEnabled(idle);
    // The files are on this computer.
    multiply_action_->setEnabled(idle && store_ && hardware_ && workplace_.remote.via.empty());
    // File > Export belongs to the page on show.
    const auto page = static_cast<Page>(tabs_->currentIndex());
    QMenu* exports = &experiment_->export_menu();
    if (page == Page::hardware) {
        exports = hardware_page_->export_menu();
    } else if (page == Page::programs) {
        exports = programs_page_->export_menu();
    } else if (page == Page::runs && runs_ != nullptr) {
        exports = runs_->export_menu();
    }
    if (shown_exports_ != nullptr) {
        file_menu_->removeAction(shown_exports_);
    }
    shown_exports_ = file_menu_->insertMenu(after_exports_, exports);
}

} // namespace splitpoint::window
