#include "app/window/notebook/run_actions.hpp"

#include "engine/core/text/grid_tag.hpp"

#include <QAction>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>

#include <algorithm>

namespace splitpoint::notebook {
namespace {

QAction* make_action(QWidget* page, const char* name, const QString& text, const QString& tip,
                     const QKeySequence& keys = {}) {
    auto* action = new QAction(text, page);
    action->setObjectName(name);
    action->setToolTip(keys.isEmpty() ? tip : tip + " (" + keys.toString(QKeySequence::NativeText) + ")");
    action->setShortcut(keys);
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    return action;
}

} // namespace

RunActions::RunActions(QWidget* page)
    : open(make_action(page, "runs-open", "&Open",
                       "Show the run on the Experiment, Hardware or Programs page", Qt::Key_Return)),
      run_again(make_action(page, "runs-again", "Run &again", "Measure the same plan as a new run")),
      resume(make_action(page, "runs-resume", "Re&sume", "Measure what a stopped or interrupted run lacks")),
      select_grid(make_action(page, "runs-select-grid", "Select &grid",
                              "Select all runs of this run's grid, to see them together",
                              Qt::CTRL | Qt::Key_G)),
      rename(make_action(page, "runs-rename", "Re&name", "Change the run's name", Qt::Key_F2)),
      add_tag(make_action(page, "runs-add-tag", "Add &tag…", "Tag every selected run")),
      pin(make_action(page, "runs-pin", "Pin as &baseline", "Compare whatever is selected with this run",
                      Qt::CTRL | Qt::Key_B)),
      trust(make_action(page, "runs-trust", "Mark &untrusted…",
                        "An untrusted run is kept, but left out of recommendations")),
      remove(make_action(page, "runs-delete", "&Delete", "Delete, with 30 days to undo it",
                         QKeySequence::Delete)),
      restore(make_action(page, "runs-restore", "&Restore", "Put the runs back in the list")),
      erase(make_action(page, "runs-erase", "&Erase for good…", "Remove the runs from the database now")),
      undo(make_action(page, "runs-undo", "&Undo delete", "Bring back the runs deleted last",
                       QKeySequence::Undo)),
      import(make_action(page, "runs-import", "&Import…",
                         "Import exports, other databases, or other people's tables", Qt::CTRL | Qt::Key_I)),
      paste(make_action(page, "runs-paste", "&Paste as run", "Import the table on the clipboard",
                        QKeySequence::Paste)),
      experiment(make_action(page, "runs-experiment", "Measure something", "Go to the Experiment page")) {
    import->setShortcutContext(Qt::WindowShortcut);
    paste->setShortcutContext(Qt::WindowShortcut); // An empty page has no table to hold the focus.
    page->addActions({undo, import, paste});
}

void RunActions::place(QToolBar& bar, QWidget& table, QMenu& export_menu) {
    auto* exporting = new QToolButton(&bar);
    exporting->setDefaultAction(export_menu.menuAction());
    exporting->setPopupMode(QToolButton::InstantPopup);
    export_menu.menuAction()->setIconText("Export");
    auto* spring = new QWidget(&bar);
    spring->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);

    bar.addActions({open, run_again, resume});
    bar.addSeparator();
    bar.addActions({select_grid, pin, add_tag, trust, remove, restore, erase});
    bar.addWidget(spring);
    bar.addActions({import, paste});
    bar.addWidget(exporting);

    table.setContextMenuPolicy(Qt::ActionsContextMenu);
    table.addActions({open, run_again, resume, select_grid, rename, add_tag, pin, trust,
                      export_menu.menuAction(), remove, restore, erase});
}

void RunActions::update(const std::vector<const db::RunSummary*>& selected, bool deleted) const {
    const bool one = selected.size() == 1;
    for (QAction* action : {open, run_again, rename, pin}) {
        action->setEnabled(one && !deleted);
    }
    for (QAction* action : {add_tag, trust, remove}) {
        action->setEnabled(!selected.empty() && !deleted);
    }
    for (QAction* action : {restore, erase}) {
        action->setVisible(deleted);
        action->setEnabled(!selected.empty());
    }
    resume->setEnabled(one && !deleted && selected.front()->source.empty() &&
                       (selected.front()->status == RunStatus::stopped ||
                        selected.front()->status == RunStatus::interrupted));
    select_grid->setEnabled(!selected.empty() && !deleted &&
                            grid_of(selected.front()->annotation.tags).has_value());
    remove->setVisible(!deleted);
    pin->setText(one && selected.front()->baseline ? "Unpin &baseline" : "Pin as &baseline");
    trust->setText(all_untrusted(selected) ? "Tr&ust again" : "Mark &untrusted…");
}

bool all_untrusted(const std::vector<const db::RunSummary*>& runs) {
    return !runs.empty() &&
           std::ranges::all_of(runs, [](const auto* run) { return run->annotation.untrusted.has_value(); });
}

} // namespace splitpoint::notebook
