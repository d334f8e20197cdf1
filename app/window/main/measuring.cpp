#include "app/window/experiment/experiment_page.hpp"
#include "app/window/experiment/plan_panel.hpp"
#include "app/window/hardware/page.hpp"
#include "app/window/machines/picker.hpp"
#include "app/window/main/main_window.hpp"
#include "app/window/programs/page.hpp"
#include "app/window/queue/keeper.hpp"
#include "app/window/widgets/widgets.hpp"
#include "db/store.hpp"
#include "engine/core/text/format.hpp"

#include <QAction>
#include <QStatusBar>

// Which machine measures, and which page may use it: an experiment, probes and a program would spoil each
// other's times.
namespace splitpoint::window {

void MainWindow::connect_measuring() {
    const auto note = [this](const QString& text) { statusBar()->showMessage(text, 8000); };
    connect(experiment_, &views::ExperimentPage::troubled, banner_, &views::Banner::show_problem);
    connect(experiment_, &views::ExperimentPage::noted, this, note);
    connect(hardware_page_, &hardware::Page::troubled, banner_, &views::Banner::show_problem);
    connect(hardware_page_, &hardware::Page::noted, this, note);
    connect(programs_page_, &programs::Page::troubled, banner_, &views::Banner::show_problem);
    connect(programs_page_, &programs::Page::noted, this, note);
    connect(programs_page_, &programs::Page::busy_changed, this, &MainWindow::review_obstacles);
    connect(&experiment_->plan_panel(), &views::PlanPanel::start_requested, this,
            [this] { show_page(Page::experiment); });
    for (const models::Measurement* each : {&experiment_->measurement(), &hardware_page_->measurement()}) {
        connect(each, &models::Measurement::busy_changed, this, [this] {
            // A click on a chart asks for a point without passing the plan's buttons.
            if (hardware_page_->measurement().busy() && experiment_->measurement().busy()) {
                experiment_->measurement().stop();
                banner_->show_problem("The devices are being probed. Measure when that has ended.");
            } else if (programs_page_->busy() && experiment_->measurement().busy()) {
                experiment_->measurement().stop();
                banner_->show_problem("The Programs page is at work. Measure when that has ended.");
            }
            review_obstacles();
        });
    }
    connect(picker_, &machines::Picker::chosen, this, &MainWindow::change_machine);
    connect(hardware_page_, &hardware::Page::detect_requested, this, &MainWindow::detect);
    connect(&detection_, &models::Background::ended, this, [this](const QString& error) {
        detection_failure_ = views::sentence(error);
        if (!error.isEmpty()) {
            hardware_page_->show_failure(detection_failure_);
        }
        review_obstacles();
        emit ready();
    });
}

void MainWindow::change_machine(const Remote& remote) {
    workplace_.remote = remote;
    experiment_->set_remote(remote);
    hardware_page_->set_remote(remote);
    detect();
}

void MainWindow::detect() {
    hardware_.reset();
    detection_failure_.clear();
    hardware_page_->show_detecting("Looking for devices…");
    detection_.replace([this, workplace = workplace_](std::stop_token token) {
        SessionOptions options = workplace.options(std::move(token));
        options.on_waiting = [this](const std::string& news) {
            detection_.post([this, text = views::sentence(QString::fromStdString(news))] {
                hardware_page_->show_detecting(text);
                experiment_->show_waiting(text);
            });
        };
        detection_.post([this, found = detect_hardware(options)] {
            hardware_ = found;
            hardware_page_->show_hardware(found);
            experiment_->set_hardware(found);
        });
    });
    review_obstacles();
}

void MainWindow::review_obstacles() {
    QString obstacle;
    if (!store_) {
        obstacle = "Runs cannot be stored. Choose another database on the Runs page.";
    } else if (!hardware_ && !detection_failure_.isEmpty()) {
        obstacle = workplace_.remote.via.empty()
                       ? "No devices could be detected. The Hardware page says why, and can try again."
                       : detection_failure_ + " The Hardware page can try again.";
    }
    const bool others_measure = experiment_->measurement().busy() || hardware_page_->measurement().busy();
    // A profile needs no device, so a detection that failed is no obstacle to it.
    programs_page_->set_machine(
        hardware_ || detection_failure_.isEmpty() ? hardware_ : Hardware(),
        !store_                          ? obstacle
        : !workplace_.remote.via.empty() ? "Programs run on this computer. Choose it at the top right."
        : others_measure                 ? "Something is being measured, and would disturb the program."
                                         : "");
    if (obstacle.isEmpty() && programs_page_->busy()) {
        obstacle = "The Programs page is at work.";
    }
    const auto unless = [&](bool applies, const char* reason) {
        return obstacle.isEmpty() && applies ? QString(reason) : obstacle;
    };
    experiment_->set_obstacle(unless(hardware_page_->measurement().busy(), "The devices are being probed."));
    hardware_page_->set_obstacle(
        unless(experiment_->measurement().busy(), "An experiment is being measured."));
    queue_->set_blocked(hardware_page_->measurement().busy() || programs_page_->busy());
    setWindowTitle(is_measuring() ? "Measuring — Splitpoint" : "Splitpoint");
    update_menus();
}

bool MainWindow::is_measuring() const {
    return experiment_->measurement().busy() || hardware_page_->measurement().busy() ||
           programs_page_->busy();
}

bool MainWindow::has_workload(RunId id, std::string_view workload) const {
    try {
        return store_ && store_->summary(id).workload == workload;
    } catch (const std::exception&) {
        return false; // The Experiment page will say why it cannot be read.
    }
}

bool MainWindow::may_start() {
    if (is_measuring()) {
        banner_->show_problem("Another run is being measured. Try again when that has ended.");
    }
    return !is_measuring();
}

void MainWindow::run_again(const Plan& plan) {
    constexpr double long_s = 60;
    if (plan.goal == Goal::probe) {
        const auto start = [this, plan] {
            if (may_start()) {
                banner_->show_problem({});
                show_page(Page::hardware);
                hardware_page_->start(plan);
            }
        };
        if (plan.sustain_s > long_s) {
            offer_run(QString::fromStdString("It loads each device for " + format_duration(plan.sustain_s)),
                      start);
        } else {
            start();
        }
        return;
    }
    show_page(Page::experiment);
    views::PlanPanel* panel = &experiment_->plan_panel();
    panel->set_plan(plan);
    panel->once_files_are_read([this, panel] {
        if (const std::optional<Estimate> cost = panel->cost(); cost && cost->seconds.high > long_s) {
            offer_run(QString::fromStdString(time_text(*cost)), [panel] { panel->start(); });
        } else {
            panel->start();
        }
    });
}

void MainWindow::offer_run(const QString& cost, const std::function<void()>& start) {
    delete banner_->findChild<QAction*>("start-long-run");
    auto* offer = new QAction("Start it", banner_);
    offer->setObjectName("start-long-run");
    connect(offer, &QAction::triggered, this, start);
    banner_->inform("This is a long run, so it has not been started. " + cost + ".", offer);
}

void MainWindow::resume_run(RunId id) {
    if (!may_start()) {
        return;
    }
    open_run(id);
    if (has_workload(id, db::probe_workload)) {
        hardware_page_->resume_run(id);
    } else {
        experiment_->resume_run(id);
    }
}

} // namespace splitpoint::window
