#include "app/services/exec/derive.hpp"
#include "app/services/exec/tallied.hpp"
#include "app/services/exec/tuning.hpp"
#include "app/window/programs/confirmation.hpp"
#include "app/window/programs/page.hpp"
#include "app/window/programs/runner.hpp"
#include "app/window/widgets/widgets.hpp"
#include "db/store.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/profile/words.hpp"

#include <QFileInfo>

// What the page's three buttons do.
namespace splitpoint::programs {

bool Page::busy() const {
    return runner_->busy() || tuning_.busy();
}

void Page::stop() {
    runner_->stop();
    tuning_.stop();
}

void Page::take(Step step) {
    if (busy()) {
        return;
    }
    emit troubled({});
    attempt([&] {
        switch (step) {
        case Step::profile:
            return start_profile();
        case Step::tune:
            return start_tuning();
        case Step::rerun:
            return start_rerun();
        }
    });
}

void Page::begin_activity(const QString& text) {
    steps_->set_activity(text);
    emit busy_changed();
}

void Page::start_profile() {
    if (steps_->command().isEmpty()) {
        throw InputError("type the command that starts your program, such as python script.py");
    }
    const Profile wanted{profiles::shell_command(steps_->command().toStdString()),
                         steps_->folder().toStdString()};
    runner_->start(wanted.command, steps_->folder(), std::nullopt);
    started_ = wanted;
    view().clear_output();
    view().show_tab(ProfileView::Tab::output);
    begin_activity("The program is running.");
}

void Page::start_rerun() {
    const Profile& profile = exec::profile_in(run_);
    const QString stored_folder = QString::fromStdString(profile.folder);
    const QString folder = QFileInfo(stored_folder).isDir() ? stored_folder : steps_->folder();
    if (!run_.source.empty() && !agrees_to_run(this, run_, folder)) {
        return;
    }
    std::optional<exec::Policy> policy;
    view().clear_output();
    try {
        policy = exec::derive_policy(*store_, hardware_.value_or(Hardware()), steps_->devices());
    } catch (const exec::NoPolicy& lack) {
        view().add_output(QString("splitpoint: %1\n").arg(lack.what()));
    }
    runner_->start(profile.command, folder, policy);
    started_.reset();
    view().show_tab(ProfileView::Tab::output);
    begin_activity("The program is running under exec.");
}

void Page::keep_profile(const exec::Summary& summary, const exec::Ending& ending) {
    if (!started_) {
        findings_.after = summary;
        refresh();
        return;
    }
    Profile profile = summary.account.profile;
    profile.command = started_->command;
    profile.folder = started_->folder;
    if (ending.status != 0 && profile.calls.empty()) {
        throw InputError(
            exec::ending_text(ending) +
            " before any call of BLAS or LAPACK, so nothing was stored; the Output tab has what it printed");
    }
    load(store_->insert(exec::run_of(std::move(profile), ending, hardware_.value_or(Hardware()))).id);
    emit noted(QString("The profile is stored as run %1.").arg(run_.id));
}

void Page::start_tuning() {
    tuning_.start({workplace_.database, workplace_.worker},
                  {hardware_.value_or(Hardware()), steps_->devices(),
                   run_.profile ? std::optional(run_) : std::nullopt, steps_->tuning_s()});
    findings_.after.reset();
    begin_activity("Tuning");
}

} // namespace splitpoint::programs
