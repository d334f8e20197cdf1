#include "app/window/notebook/runs_page.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "db/store.hpp"
#include "engine/results/charts/geometry.hpp"
#include "tests/app/window/main/desk.hpp"
#include "tests/engine/results/overview/made_grid.hpp"
#include "tests/support/suite.hpp"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QProcess>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

using namespace splitpoint;
using namespace splitpoint::testing;

/// A colleague's grid, from their database to our chart, table and files.
class StudyTest : public QObject {
    Q_OBJECT

    Desk desk_;

    [[nodiscard]] QTableView& list() const { return desk_.widget<QTableView>("runs-table"); }
    [[nodiscard]] plots::ChartWidget& chart() const {
        return *desk_.widget<QWidget>("runs-comparison").findChild<plots::ChartWidget*>();
    }

    static void click(const QTableView& table, int row) {
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                          table.visualRect(table.model()->index(row, 1)).center());
    }

    void open_tab(int index) const {
        auto& tabs = desk_.widget<QTabBar>("compare-tabs");
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
        QTest::qWait(50); // For the layout.
    }

    void pick(const char* name, const QString& entry) const {
        auto& box = desk_.widget<QComboBox>(name);
        box.setCurrentIndex(box.findText(entry));
        emit box.activated(box.currentIndex());
    }

    void export_as(const QString& entry, const QString& name) const {
        QTimer answer;
        connect(&answer, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(desk_.path(name));
                static_cast<QDialog*>(dialog)->accept();
            }
        });
        answer.start(10);
        for (QAction* action : desk_.window().runs()->export_menu()->actions()) {
            if (action->iconText().startsWith(entry)) {
                action->trigger();
            }
        }
    }

    /// Runs a program in the desk's folder, and gives what it printed.
    [[nodiscard]] QString output_of(const QString& program, const QString& words) const {
        QProcess process;
        process.setWorkingDirectory(desk_.path(""));
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(program, QProcess::splitCommand(words));
        process.waitForFinished(patience_ms);
        return process.readAll();
    }

    [[nodiscard]] QString draw(const QString& words) const {
        return output_of(QCoreApplication::applicationDirPath() + "/splitpoint", "--db runs.db " + words);
    }

private slots:
    void initTestCase() {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        db::Store(desk_.database()).insert(grid_run(Precision::f64, MemoryMode::pinned, 4));
        db::Store(desk_.path("theirs.db").toStdString()).insert_all(made_grid());
        desk_.open();
        desk_.window().resize(1366, 768);
    }

    void cleanupTestCase() { desk_.close(); }

    void a_dropped_database_is_merged_and_its_runs_are_told_apart() {
        const QByteArray before = contents_of(desk_.path("theirs.db"));
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(desk_.path("theirs.db"))});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(&desk_.window(), &enter);
        QDropEvent drop({9, 9}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(&desk_.window(), &drop);
        QTRY_COMPARE(list().model()->rowCount(), 13);
        QVERIFY(list().isVisible() && contents_of(desk_.path("theirs.db")) == before);
        QCOMPARE(list().model()->index(0, 1).data(), "First look (f32, pageable, 8 threads)");
        QCOMPARE(list().model()->index(0, 6).data(), "CPU + H100");
        QCOMPARE(list().model()->index(12, 1).data(), "First look");
        desk_.type("runs-search", "f32 threads");
        QCOMPARE(list().model()->rowCount(), 4);
    }

    void one_of_its_runs_leads_to_the_whole_grid() {
        click(list(), 0);
        desk_.widget<QAction>("runs-select-grid").trigger();
        QCOMPARE(desk_.window().runs()->selected_runs().size(), 12);
        QTRY_VERIFY(desk_.window().findChild<QWidget*>("runs-comparison") != nullptr && chart().isVisible());
        QCOMPARE(text_of(chart().chart().title), "Best time against threads (size 2048) — First look");
        QCOMPARE(chart().chart().panels.size(), 2);
    }

    void any_setting_can_take_any_part() {
        pick("overview-x", "against memory");
        QCOMPARE(desk_.widget<QComboBox>("overview-panel").currentText(), "Panels: threads");
        QCOMPARE(chart().chart().panels.size(), 3);
        pick("overview-panel", "One panel");
        QMenu& only = *desk_.widget<QToolButton>("overview-only").menu();
        emit only.aboutToShow();
        only.actions().at(2)->menu()->actions().back()->trigger();
        QCOMPARE(desk_.widget<QToolButton>("overview-only").text().trimmed(), "Only 8 threads, size 2048");
        pick("overview-measure", "Time of GPU alone");
        QCOMPARE(chart().chart().series.at(0).samples.at(1).y.value_or(0), 16);
    }

    void the_plot_has_half_of_a_laptops_height() {
        for (const int tab : {0, 2}) {
            open_tab(tab);
            const plots::Range y = plots::fit_y(chart().chart());
            const int pixels = chart().position_of(0, y.low).y() - chart().position_of(0, y.high).y();
            QVERIFY2(2 * pixels >= desk_.window().height(), qPrintable(QString::number(pixels)));
        }
        QCOMPARE(text_of(chart().chart().legend.at(0).label), "f64, pinned, 1 thread");
        QCOMPARE(desk_.widget<QTabBar>("compare-tabs").tabText(2), "Curves");
        const QSize least = desk_.window().runs()->minimumSizeHint();
        const int around = desk_.window().height() - desk_.window().runs()->height();
        QVERIFY2(least.width() <= 960 && least.height() + around <= 540,
                 qPrintable(QString("%1x%2").arg(least.width()).arg(least.height() + around)));
    }

    void the_grid_exports_as_one_file_of_each_kind() {
        export_as("Points", "grid.csv");
        QCOMPARE(contents_of(desk_.path("grid.csv")).count('\n'), 1 + 12 * 6);
        export_as("Whole runs", "grid.json");
        desk_.window().runs()->import_files({desk_.path("grid.json")});
        QCOMPARE(list().model()->rowCount(), 13);
        QCOMPARE(desk_.window().runs()->selected_runs().size(), 12);
        export_as("PDF report", "grid.pdf");
        QVERIFY(contents_of(desk_.path("grid.pdf")).startsWith("%PDF"));
    }

    void the_table_sorts_and_opens_a_run() {
        open_tab(1);
        auto& table = desk_.widget<QTableView>("overview-table");
        QCOMPARE(table.model()->rowCount(), 24);
        QHeaderView& header = *table.horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionViewportPosition(7) + 20, 8});
        QCOMPARE(table.model()->index(0, 7).data(), "250 ms");
        click(table, 0);
        QTest::mouseDClick(table.viewport(), Qt::LeftButton, {},
                           table.visualRect(table.model()->index(0, 1)).center());
        QCOMPARE(desk_.shown().id, 10);
    }

    void the_program_draws_and_reports_without_a_window() {
        QCOMPARE(draw("--chart tag:grid-2 -o a.svg"), "");
        QVERIFY(contents_of(desk_.path("a.svg")).contains("Best time against threads"));
        QCOMPARE(
            draw(
                "--chart tag:grid-2 --x size --colour threads --where precision=f32 --metric share -o b.svg"),
            "");
        QVERIFY(contents_of(desk_.path("b.svg")).contains("Best share against size"));
        QCOMPARE(draw("--chart 2 13 --view shares -o c.svg"), "");
        QVERIFY(contents_of(desk_.path("c.svg")).contains("f32, pageable, 8 threads"));
        QVERIFY(draw("--chart tag:grid-2 --x host -o d.svg")
                    .contains("choose from precision, memory, threads, size"));
        QVERIFY(draw("--chart tag:grid-2 --x size --view shares -o d.svg")
                    .contains("belong to the view overview"));
        QCOMPARE(draw("--report 1 tag:grid-2 -o all.pdf"), "");
        QVERIFY(contents_of(desk_.path("all.pdf")).startsWith("%PDF"));
    }
};

SPLITPOINT_SUITE(StudyTest)
#include "study_test.moc"
