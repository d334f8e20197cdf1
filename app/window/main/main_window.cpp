#include "app/window/main/main_window.hpp"

#include "app/window/experiment/experiment_page.hpp"
#include "app/window/experiment/export_menu.hpp"
#include "app/window/experiment/multiply_dialog.hpp"
#include "app/window/experiment/plan_panel.hpp"
#include "app/window/hardware/page.hpp"
#include "app/window/machines/picker.hpp"
#include "app/window/notebook/runs_page.hpp"
#include "app/window/plots/note_keeper.hpp"
#include "app/window/programs/page.hpp"
#include "app/window/queue/keeper.hpp"
#include "app/window/widgets/matrix_field.hpp"
#include "app/window/widgets/theme.hpp"
#include "app/window/widgets/widgets.hpp"
#include "db/store.hpp"
#include "engine/core/grid/grid_text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/charts/notes.hpp"

#include <QApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QVBoxLayout>

namespace splitpoint::window {
namespace {

constexpr int runs_position = static_cast<int>(Page::runs);

QStringList dropped_files(const QMimeData& dropped) {
    QStringList files;
    for (const QUrl& url : dropped.urls()) {
        if (url.isLocalFile()) {
            files << url.toLocalFile();
        }
    }
    return files;
}

bool is_plan_file(const QString& path) {
    try {
        return path.endsWith(".json", Qt::CaseInsensitive) && read_grid_file(path.toStdString()) != Grid();
    } catch (const InputError&) {
        return false;
    }
}

QList<QSplitter*> splitters_of(views::ExperimentPage& page) {
    return page.findChildren<QSplitter*>() << &page;
}

} // namespace

MainWindow::MainWindow(models::Workplace workplace) : workplace_(std::move(workplace)) {
    QApplication::setWindowIcon(QIcon(":/icons/splitpoint.svg"));
    views::apply_theme(views::saved_theme());
    tabs_ = views::flat_tabs({"Experiment", "Runs", "Hardware", "Programs"});
    tabs_->setObjectName("pages");
    banner_ = new views::Banner;
    experiment_ = new views::ExperimentPage;
    hardware_page_ = new hardware::Page;
    programs_page_ = new programs::Page;
    picker_ = new machines::Picker;
    pages_ = new QStackedWidget;
    pages_->addWidget(experiment_);
    pages_->addWidget(new QWidget);
    pages_->addWidget(hardware_page_);
    pages_->addWidget(programs_page_);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(banner_);
    auto* top = new QHBoxLayout;
    top->addWidget(tabs_, 1);
    top->addWidget(picker_);
    column->addLayout(top);
    column->addWidget(pages_, 1);
    statusBar()->setSizeGripEnabled(false);
    setWindowTitle("Splitpoint");
    setAcceptDrops(true);
    make_queue();
    make_file_menu();
    make_other_menus();

    connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
    connect(tabs_, &QTabBar::currentChanged, this, &MainWindow::update_menus);
    connect(new plots::NoteKeeper(this), &plots::NoteKeeper::note_written, this, &MainWindow::keep_note);
    connect_measuring();
    connect_first_screen();
    open_database(workplace_.database);
    change_machine(picker_->remote());
    restore_layout();
}

MainWindow::~MainWindow() {
    // The pages use the store, which as a member would go before them.
    tabs_->disconnect(this);
    delete centralWidget();
}

void MainWindow::show_page(Page page) {
    tabs_->ensurePolished(); // Before the window is shown, they would keep a size without the theme's.
    tabs_->setCurrentIndex(static_cast<int>(page));
}

void MainWindow::open_run(RunId id) {
    if (has_workload(id, db::probe_workload)) {
        hardware_page_->open_run(id);
        show_page(Page::hardware);
    } else if (has_workload(id, profile_workload)) {
        show_page(Page::programs);
        programs_page_->open_run(id);
    } else if (store_) {
        experiment_->open_run(id);
        show_page(Page::experiment);
    }
}

void MainWindow::open_database(const std::filesystem::path& file) {
    std::unique_ptr<db::Store> opened;
    QString refusal;
    try {
        opened = std::make_unique<db::Store>(file);
    } catch (const std::exception& error) {
        refusal = views::sentence(error.what());
    }
    banner_->show_problem(opened ? QString()
                                 : "The database cannot be used, and was left as it is. " + refusal);
    if (!opened && store_) {
        return;
    }
    delete pages_->widget(runs_position);
    workplace_.database = file;
    experiment_->set_workplace(workplace_, opened.get());
    hardware_page_->set_workplace(workplace_, opened.get());
    programs_page_->set_workplace(workplace_, opened.get());
    queue_->set_workplace(workplace_, opened.get());
    store_ = std::move(opened);
    runs_ = store_ ? new notebook::RunsPage(*store_) : nullptr;
    pages_->insertWidget(runs_position, store_ ? runs_ : make_refusal(refusal));
    pages_->setCurrentIndex(tabs_->currentIndex());
    if (store_) {
        adopt_runs_page();
    }
    review_obstacles();
}

void MainWindow::keep_note(RunId id, int point, const QString& text) {
    try {
        const auto edit = [&](Annotation& annotation) {
            annotation.notes = plots::with_point_note(annotation.notes, point, text.toStdString());
        };
        experiment_->annotate(id, store_->edit_annotations({id}, edit).front());
    } catch (const std::exception& error) {
        banner_->show_problem("The note “" + text + "” was not stored. " + views::sentence(error.what()));
    }
}

void MainWindow::adopt_runs_page() {
    using notebook::RunsPage;
    connect(runs_, &RunsPage::open_requested, this, &MainWindow::open_run);
    connect(runs_, &RunsPage::run_again_requested, this, &MainWindow::run_again);
    connect(runs_, &RunsPage::resume_requested, this, &MainWindow::resume_run);
    connect(runs_, &RunsPage::experiment_requested, this, [this] { show_page(Page::experiment); });
    connect(runs_, &RunsPage::imported, this, [this] { show_page(Page::runs); });
    connect(runs_, &RunsPage::annotated, experiment_, &views::ExperimentPage::annotate);
    connect(runs_, &RunsPage::removed, experiment_, &views::ExperimentPage::forget);
    file_menu_->insertAction(after_exports_, runs_->import_action());
    edit_menu_->insertActions(edit_menu_->actions().front(), {runs_->undo_action(), runs_->paste_action()});
}

QWidget* MainWindow::make_refusal(const QString& reason) {
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(80, 20, 80, 20);
    column->setSpacing(14);
    column->addStretch(2);
    for (QLabel* label :
         {views::heading_label("The database cannot be used", 1.5), views::text_label(reason),
          views::text_label(
              "The file was left as it is. Choose another one, or name a new one, to measure and keep runs.",
              "muted")}) {
        label->setAlignment(Qt::AlignCenter);
        column->addWidget(label);
    }
    auto* choose = new QPushButton("Choose a database…");
    // The choice destroys this page, so it waits until the click has been handled.
    connect(choose, &QPushButton::clicked, this, &MainWindow::ask_for_database, Qt::QueuedConnection);
    column->addWidget(choose, 0, Qt::AlignHCenter);
    column->addStretch(3);
    return page;
}

void MainWindow::ask_for_database() {
    QFileDialog dialog(this, "Open or create a database",
                       QString::fromStdString(workplace_.database.parent_path().string()),
                       "Databases (*.db *.sqlite);;All files (*)");
    dialog.setFileMode(QFileDialog::AnyFile);
    if (dialog.exec() == QDialog::Accepted) {
        open_database(dialog.selectedFiles().front().toStdString());
    }
}

void MainWindow::restore_layout() {
    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray())) {
        // Qt's offscreen platform pretends to a small screen.
        const QSize usual(1360, 880);
        resize(QApplication::platformName() == "offscreen"
                   ? usual
                   : usual.boundedTo(screen()->availableSize() * 0.95));
    }
    for (QSplitter* splitter : splitters_of(*experiment_)) {
        splitter->restoreState(settings.value("window/" + splitter->objectName()).toByteArray());
    }
    if (const QString plan = settings.value("window/plan").toString(); !plan.isEmpty()) {
        try {
            experiment_->plan_panel().set_grid(parse_grid(plan.toStdString()));
        } catch (const InputError& error) {
            statusBar()->showMessage("The last plan could not be restored. " + views::sentence(error.what()));
        }
    }
}

void MainWindow::save_layout() const {
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    for (QSplitter* splitter : splitters_of(*experiment_)) {
        settings.setValue("window/" + splitter->objectName(), splitter->saveState());
    }
    if (const auto grid = experiment_->plan_panel().grid();
        grid && (!grid->plan.sizes.empty() || !grid->plan.a_file.empty())) {
        settings.setValue("window/plan", QString::fromStdString(grid_text(*grid)));
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    experiment_->measurement().stop();
    hardware_page_->measurement().stop();
    programs_page_->stop();
    detection_.stop();
    save_layout();
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (runs_ != nullptr && !dropped_files(*event->mimeData()).empty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // An import may open a dialog, which must not keep the dragging program waiting.
    QTimer::singleShot(0, this, [this, files = dropped_files(*event->mimeData())] {
        if (files.size() == 1 && is_plan_file(files.front())) {
            experiment_->open_plan(files.front());
            show_page(Page::experiment);
        } else if (views::are_matrix_files(files)) {
            views::MultiplyDialog(workplace_, hardware_.value_or(Hardware()), this, files).exec();
        } else {
            runs_->import_files(files);
        }
    });
}

} // namespace splitpoint::window
