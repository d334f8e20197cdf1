#include "app/window/programs/page.hpp"

#include "app/services/exec/tallied.hpp"
#include "app/services/exec/tuning.hpp"
#include "app/services/session/own_cards.hpp"
#include "app/window/programs/runner.hpp"
#include "app/window/widgets/run_export.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/whatif/catalogue.hpp"

#include <QHBoxLayout>
#include <QMenu>

namespace splitpoint::programs {

Page::Page() : steps_(new Steps), exports_(new QMenu("&Export the profile", this)), runner_(new Runner) {
    runner_->setParent(this);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(steps_, 0, Qt::AlignLeft);
    make_export_menu();
    connect(steps_, &Steps::step_requested, this, &Page::take);
    connect(steps_, &Steps::stop_requested, this, &Page::stop);
    connect(steps_, &Steps::profile_chosen, this, &Page::open_run);
    connect(steps_, &Steps::devices_changed, this, &Page::predict);
    connect(runner_, &Runner::printed, this, [this](const QString& text) { view().add_output(text); });
    connect(runner_, &Runner::waiting, this, [this](const QString& news) {
        if (runner_->busy()) {
            steps_->set_activity(views::sentence(news));
        }
    });
    connect(runner_, &Runner::ended, this, [this](const exec::Summary& summary, const exec::Ending& ending) {
        begin_activity({});
        view().show_tab(ending.status == 0 ? ProfileView::Tab::routines : ProfileView::Tab::output);
        attempt([&] { keep_profile(summary, ending); });
    });
    connect(&tuning_, &models::Tuner::progressed, steps_, &Steps::set_activity);
    connect(&tuning_, &models::Tuner::ended, this, [this](const QString& outcome, bool is_trouble) {
        begin_activity({});
        findings_.tuning = is_trouble ? "" : outcome.toStdString();
        findings_.outlook.reset();
        view().set_findings(findings_);
        emit troubled(is_trouble ? outcome : QString());
        predict();
    });
    connect(&predicting_, &models::Background::ended, this, [this](const QString& error) {
        if (!error.isEmpty()) {
            findings_.outlook = exec::ProgramOutlook{
                {.sentence = "Nothing can be predicted. " + views::sentence(error).toStdString()}};
            view().set_findings(findings_);
        }
    });
}

void Page::make_export_menu() {
    using formats::Format;
    for (const auto& [text, ending, format] : {std::tuple{"&Calls as CSV…", ".csv", Format::points_csv},
                                               {"Whole run as &JSON…", ".json", Format::json},
                                               {"&Markdown table…", ".md", Format::markdown}}) {
        exports_->addAction(text, this, [this, suffix = ending, writer = views::writer_of(format)] {
            attempt([&] {
                if (const QString path = views::export_with_dialog(this, run_, suffix, writer);
                    !path.isEmpty()) {
                    emit noted("Wrote " + path);
                }
            });
        });
    }
}

ProfileView& Page::view() {
    if (view_ == nullptr) {
        view_ = new ProfileView;
        static_cast<QHBoxLayout*>(layout())->addWidget(view_, 1);
    }
    return *view_;
}

void Page::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        emit troubled(views::sentence(error.what()));
    }
}

void Page::set_workplace(const models::Workplace& workplace, db::Store* store) {
    workplace_ = workplace;
    store_ = store;
    run_ = {};
    if (isVisible()) {
        refresh();
    }
}

void Page::set_machine(const std::optional<Hardware>& hardware, const QString& obstacle) {
    obstacle_ = obstacle;
    if (hardware != hardware_) {
        hardware_ = hardware;
        steps_->set_hardware(hardware.value_or(Hardware()));
        predict();
    }
    offer_steps();
}

void Page::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void Page::open_run(RunId id) {
    if (busy()) {
        emit troubled("Another profile can be opened when the program or the tuning has ended.");
        return;
    }
    attempt([&] {
        load(id);
        view().clear_output();
        view().show_tab(ProfileView::Tab::routines);
    });
}

void Page::load(RunId id) {
    Run run = store_->load(id);
    const Profile& profile = exec::profile_in(run);
    // A line edit may hide the end of a command, so somebody else's is only ever run after it was shown
    // whole.
    if (run.source.empty()) {
        steps_->set_program(QString::fromStdString(profiles::command_text(profile)),
                            QString::fromStdString(profile.folder));
    }
    findings_ = {profile};
    run_ = std::move(run);
    refresh();
}

void Page::refresh() {
    attempt([&] {
        const auto profiles =
            store_ != nullptr ? store_->list({.workload = profile_workload}) : std::vector<db::RunSummary>();
        if (!busy() && std::ranges::count(profiles, run_.id, &db::RunSummary::id) == 0) {
            run_ = {};
            findings_ = {};
        }
        steps_->set_profiles(profiles, run_.id);
    });
    view().set_findings(findings_);
    exports_->setEnabled(run_.profile.has_value());
    predict();
}

void Page::predict() {
    offer_steps();
    if (!run_.profile || !hardware_ || busy()) {
        return;
    }
    predicting_.replace([this, run = run_, hardware = *hardware_, devices = steps_->devices(),
                         database = workplace_.database](const std::stop_token& /*stop*/) {
        const db::Store store(database);
        const auto cards = whatif::data_sheets(own_cards(store).read());
        predicting_.post(
            [this, id = run.id, outlook = exec::outlook_of(store, run, hardware, devices, cards)] {
                if (id == run_.id) {
                    findings_.outlook = outlook;
                    view().set_findings(findings_);
                    offer_steps();
                }
            });
    });
}

Steps::Offer Page::tuning_offer() const {
    if (const auto reason = run_.profile ? exec::why_not_tunable(*run_.profile) : std::nullopt) {
        return {false, "There is nothing to tune: " + QString::fromStdString(*reason) + "."};
    }
    if (hardware_ && !exec::tuning_accelerator(*hardware_, steps_->devices())) {
        return {false, run_.profile
                           ? "There is no GPU to measure, but the Cards tab predicts each card. To tune on "
                             "a machine that has one, export the profile and import it there."
                           : "There is no GPU to measure."};
    }
    return {true, run_.profile
                      ? "Times the CPU against the device at the few sizes that carry the program's time."
                      : "Without a profile, it times everyday calls, and makes a policy for any program."};
}

void Page::offer_steps() {
    std::array<Steps::Offer, 3> offers{{{true, "Runs it once, and times its calls. That needs no GPU."},
                                        tuning_offer(),
                                        {false, "Profile a program first."}}};
    Step next = Step::profile;
    if (run_.profile) {
        const exec::ProgramForecast here =
            findings_.outlook ? findings_.outlook->here : exec::ProgramForecast();
        const bool gains = here.account && here.account->setup_s > 0;
        offers[2] = {
            true,
            gains ? "Runs the same command with its large calls on the device, and shows before and after."
                  : "Runs the same command. So far, no call is expected to leave the CPU."};
        if (gains && findings_.after) {
            offers[2].text += " File > Use in your programs has the command for a terminal.";
        }
        next = here.wants_tuning && offers[1].possible ? Step::tune : gains ? Step::rerun : Step::profile;
    }
    if (const QString obstacle = obstacle_.isEmpty() && !hardware_ ? "Looking for devices…" : obstacle_;
        !obstacle.isEmpty()) {
        offers = {{{false, obstacle}}};
    }
    steps_->set_offers(offers, next);
}

} // namespace splitpoint::programs
