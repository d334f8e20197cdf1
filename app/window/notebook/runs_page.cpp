#include "app/window/notebook/runs_page.hpp"

#include "app/services/selection/namesakes.hpp"
#include "app/services/session/run_named.hpp"
#include "app/window/notebook/curator.hpp"
#include "app/window/notebook/notes_panel.hpp"
#include "app/window/notebook/notice.hpp"
#include "app/window/notebook/panes.hpp"
#include "app/window/notebook/preview.hpp"
#include "app/window/notebook/run_actions.hpp"
#include "app/window/notebook/run_text.hpp"
#include "app/window/notebook/runs_list.hpp"
#include "app/window/notebook/transfer.hpp"
#include "app/window/widgets/matrix_field.hpp"
#include "db/store.hpp"
#include "engine/core/text/grid_tag.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QDragEnterEvent>
#include <QGuiApplication>
#include <QMimeData>
#include <QStyleHints>
#include <QTableView>
#include <QToolBar>

namespace splitpoint::notebook {
namespace {

QStringList local_files(const QMimeData& data) {
    QStringList files;
    for (const auto& url : data.urls()) {
        if (url.isLocalFile()) {
            files << url.toLocalFile();
        }
    }
    return files;
}

} // namespace

struct RunsPage::Parts {
    Parts(RunsPage& owner, db::Store& runs);
    void lay_out();
    void connect_actions();

    void reload();
    void show_selection();
    void make_room(std::size_t selected);

    void import_data(const QMimeData* data);
    void finish(const Importer& importer);

    RunsPage& page;
    db::Store& store;
    RunActions actions;
    Banner* banner;
    Curator* curator;
    RunsList* list;
    NotesPanel* notes;
    Preview* preview;
    ExportMenu* export_menu;
    Panes* panes;
    Namesakes namesakes;
    bool was_comparing = false;
    QTimer poll;
    QTimer settle;                        ///< Makes one redraw of a burst of changes.
    std::optional<db::Revision> revision; ///< That the list shows. Empty when it must be read again.
};

RunsPage::Parts::Parts(RunsPage& owner, db::Store& runs)
    : page(owner), store(runs), actions(&page), banner(new Banner(&page)),
      curator(new Curator(store, *banner, *actions.undo, &page)),
      list(new RunsList({actions.experiment, actions.import}, &page)),
      notes(new NotesPanel(
          [this](RunId id, const db::AnnotationEdit& edit) {
              return banner->attempt([&] { curator->annotate({id}, edit); });
          },
          &page)),
      preview(new Preview(store, &page)), export_menu(new ExportMenu(store, *banner, &page)),
      panes(new Panes(list, notes, preview, &page)) {
    lay_out();
    connect_actions();
    poll.setInterval(1000);
    settle.setSingleShot(true);
    connect(&poll, &QTimer::timeout, &page, &RunsPage::refresh);
    connect(&settle, &QTimer::timeout, &page, [this] {
        page.refresh();
        show_selection();
    });
    // The list is read later, since whoever made the change may hold pointers into it.
    connect(curator, &Curator::changed, &page, [this] {
        revision.reset();
        settle.start();
    });
    connect(curator, &Curator::annotated, &page, &RunsPage::annotated);
    connect(curator, &Curator::removed, &page, &RunsPage::refresh);
    connect(curator, &Curator::removed, &page, &RunsPage::removed);
    connect(curator, &Curator::restored, &page, &RunsPage::select_runs);
    connect(list, &RunsList::source_changed, &page, [this] { banner->attempt([this] { reload(); }); });
    connect(list, &RunsList::selection_changed, &page, [this] {
        const auto selected = list->selection();
        actions.update(selected, list->shows_deleted());
        export_menu->set_runs(list->shows_deleted() ? decltype(selected){} : selected);
        settle.start();
    });
    connect(list, &RunsList::aside_changed, panes, &Panes::put_list_aside);
    connect(preview, &Preview::open_requested, &page, &RunsPage::open_requested);
    actions.update({}, false);
}

void RunsPage::Parts::lay_out() {
    auto* bar = new QToolBar(&page);
    bar->setToolButtonStyle(Qt::ToolButtonTextOnly);
    actions.place(*bar, *list->table(), *export_menu);
    notes->hide();
    auto* layout = new QVBoxLayout(&page);
    layout->setContentsMargins(9, 2, 9, 2);
    layout->setSpacing(2);
    layout->addWidget(bar);
    layout->addWidget(panes, 1);
    layout->addWidget(banner); // Last, so that its coming and going moves no row under the mouse.
    page.setFocusProxy(list->table());
}

void RunsPage::Parts::connect_actions() {
    const auto on = [this](QAction* action, const std::function<void()>& work) {
        connect(action, &QAction::triggered, &page, [this, work] {
            notes->save();
            banner->attempt(work);
        });
    };
    on(actions.open, [this] { emit page.open_requested(list->selected_ids().at(0)); });
    on(actions.run_again, [this] {
        if (const Run run = store.load(list->selected_ids().at(0), db::Timelines::skip); run.profile) {
            emit page.open_requested(run.id); // Its command is shown there before it runs.
        } else {
            emit page.run_again_requested(plan_to_repeat(run));
        }
    });
    on(actions.resume, [this] { emit page.resume_requested(list->selected_ids().at(0)); });
    on(actions.select_grid, [this] {
        if (const auto grid = grid_of(list->selection().at(0)->annotation.tags)) {
            list->select(runs_named(store, {"tag:" + grid_tag(*grid)}));
        }
    });
    on(actions.rename, [this] { notes->begin_rename(); });
    on(actions.add_tag, [this] { curator->add_tags(list->selected_ids()); });
    on(actions.pin, [this] { curator->toggle_baseline(list->selected_ids().at(0)); });
    on(actions.trust, [this] {
        std::invoke(all_untrusted(list->selection()) ? &Curator::trust : &Curator::distrust, curator,
                    list->selected_ids());
    });
    on(actions.remove, [this] { curator->remove(list->selected_ids()); });
    on(actions.restore, [this] { curator->restore(list->selected_ids()); });
    on(actions.erase, [this] { curator->erase(list->selected_ids()); });
    on(actions.undo, [this] { curator->undo_removal(); });
    on(actions.import, [this] { page.import_files(Importer::ask_for_files(&page)); });
    on(actions.paste, [this] { import_data(QGuiApplication::clipboard()->mimeData()); });
    on(actions.experiment, [this] { emit page.experiment_requested(); });
    on(preview->compare_all_action(), [this] { settle.start(); });
    connect(list->table(), &QTableView::doubleClicked, actions.open, &QAction::trigger);
}

void RunsPage::Parts::reload() {
    // Taken first, so that a change during the reading is found by the next poll.
    revision = store.revision();
    std::vector<db::RunSummary> runs = store.list({.deleted = list->shows_deleted()});
    std::vector<ListedRun> listed;
    for (std::string& differences : namesakes.differences(store, runs)) {
        listed.push_back({std::move(runs[listed.size()]), std::move(differences)});
    }
    list->set_runs(std::move(listed));
    emit list->selection_changed();
}

void RunsPage::Parts::show_selection() {
    const auto selected = list->selection();
    const bool editable = selected.size() == 1 && !list->shows_deleted();
    if (editable) {
        notes->show_run(*selected.front());
    } else {
        notes->save();
    }
    notes->setVisible(editable);
    panes->show_details(!list->is_empty());
    if (list->shows_deleted()) {
        preview->show_hint("Deleted runs", "They are kept for 30 days. Restore a run to see it.");
    } else if (selected.empty()) {
        preview->show_hint(
            "Select a run to see it",
            "Select several, with Ctrl or Shift, to chart them by their settings and compare them.\n"
            "Pin a baseline to compare every selection with it.");
    } else {
        try {
            preview->show_runs(selected);
        } catch (const std::exception& error) {
            preview->show_hint("This cannot be shown", error.what());
        }
    }
    make_room(selected.size());
}

/// The list stays aside afterwards, so that it does not jump about while runs are being picked.
void RunsPage::Parts::make_room(std::size_t selected) {
    const bool is_comparing = preview->is_comparing();
    if (std::exchange(was_comparing, is_comparing) || !is_comparing) {
        return;
    }
    if (selected > 1) {
        list->set_aside(true);
    } else {
        // One click compares a run with the baseline, and a second must still find that run under the mouse.
        QTimer::singleShot(QGuiApplication::styleHints()->mouseDoubleClickInterval(), list,
                           [this] { list->set_aside(true); });
    }
}

// Queued, so that a dropping program is not held up while the preview dialog is open.
void RunsPage::Parts::import_data(const QMimeData* data) {
    if (const auto files = data != nullptr ? local_files(*data) : QStringList(); !files.isEmpty()) {
        QTimer::singleShot(0, &page, [this, files] { page.import_files(files); });
    } else {
        QTimer::singleShot(0, &page,
                           [this, text = data != nullptr ? data->text() : ""] { page.import_text(text); });
    }
}

void RunsPage::Parts::finish(const Importer& importer) {
    if (!importer.runs().empty()) {
        revision.reset();
        page.select_runs(importer.runs());
        emit page.imported(importer.runs());
    }
    importer.report(*banner);
}

RunsPage::RunsPage(db::Store& store, QWidget* parent)
    : QWidget(parent), parts_(std::make_unique<Parts>(*this, store)) {
    setAcceptDrops(true);
}

// The widgets call into the parts, so they go first.
RunsPage::~RunsPage() {
    blockSignals(true);
    parts_->notes->save();
    parts_->list->disconnect(this);
    delete parts_->panes;
}

QAction* RunsPage::import_action() const {
    return parts_->actions.import;
}

QAction* RunsPage::paste_action() const {
    return parts_->actions.paste;
}

QAction* RunsPage::undo_action() const {
    return parts_->actions.undo;
}

QMenu* RunsPage::export_menu() const {
    return parts_->export_menu;
}

std::vector<RunId> RunsPage::selected_runs() const {
    return parts_->list->selected_ids();
}

void RunsPage::import_files(const QStringList& paths) {
    Importer importer(parts_->store, this);
    importer.add_files(paths);
    parts_->finish(importer);
}

void RunsPage::import_text(const QString& text) {
    if (text.trimmed().isEmpty()) {
        parts_->banner->complain("There is no table to paste. Copy one from a spreadsheet or a page first.");
        return;
    }
    Importer importer(parts_->store, this);
    importer.add_text(text);
    parts_->finish(importer);
}

void RunsPage::select_runs(const std::vector<RunId>& ids) {
    refresh();
    parts_->list->select(ids);
}

void RunsPage::refresh() {
    // Another program is writing if there is no revision. A list that is on show can wait for the next poll.
    const bool read = parts_->banner->attempt([this] {
        const auto now = parts_->store.revision();
        if (!parts_->revision || (now && now != parts_->revision)) {
            parts_->reload();
        }
    });
    if (!read) {
        parts_->poll.stop();
    } else if (isVisible() && !parts_->poll.isActive()) {
        parts_->poll.start();
    }
}

void RunsPage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void RunsPage::hideEvent(QHideEvent* event) {
    QWidget::hideEvent(event);
    parts_->notes->save();
    parts_->poll.stop();
}

void RunsPage::dragEnterEvent(QDragEnterEvent* event) {
    const auto& dragged = *event->mimeData();
    const QStringList files = local_files(dragged);
    // What is not accepted goes to the window, which multiplies matrix files.
    if (dragged.hasUrls() ? !files.isEmpty() && !views::are_matrix_files(files) : dragged.hasText()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

// Always a copy: after a move, the other program would delete what was dragged.
void RunsPage::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    parts_->import_data(event->mimeData());
}

} // namespace splitpoint::notebook
