#include "app/window/notebook/runs_page.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "app/window/programs/page.hpp"
#include "app/window/report/report.hpp"
#include "app/window/widgets/table_view.hpp"
#include "db/store.hpp"
#include "tests/app/window/main/desk.hpp"
#include "tests/support/suite.hpp"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

using namespace splitpoint;
using namespace splitpoint::testing;

class ProgramsPageTest : public QObject {
    Q_OBJECT

    static void open_page(Desk& desk) {
        desk.open();
        desk.window().show_page(window::Page::programs);
    }

    static void take_step(const Desk& desk, const QString& button) {
        desk.press(button);
        QTRY_VERIFY_WITH_TIMEOUT(!desk.window().programs_page().busy(), patience_ms);
    }

    static const tables::Table& table_of(const Desk& desk, const QString& name) {
        return static_cast<views::TableView&>(desk.widget<QTableView>(name)).table();
    }

private slots:
    void a_program_is_profiled_predicted_tuned_and_run_again() {
        Desk desk;
        open_page(desk);
        QVERIFY(!desk.widget<QPushButton>("program-rerun").isEnabled());
        desk.type("program-command",
                  "echo hello; '" + QCoreApplication::applicationDirPath() + "/test-exec-program' products");
        take_step(desk, "program-profile");
        QCOMPARE(desk.widget<QPlainTextEdit>("program-output").toPlainText(), "hello\n");
        QCOMPARE(desk.stored(1).profile.value_or(Profile()).calls.at(0).count, 3);
        QCOMPARE(table_of(desk, "program-routines").rows.at(0).cells.at(0).text, "dgemm");
        QTRY_VERIFY_WITH_TIMEOUT(table_of(desk, "program-cards").rows.size() > 40, patience_ms);
        desk.widget<QComboBox>("program-subject").setCurrentIndex(2);
        QVERIFY(desk.text("program-prediction")
                    .contains("With " + desk.widget<QComboBox>("program-subject").currentText()));

        if (auto& devices = desk.widget<QComboBox>("program-device"); devices.count() > 1) {
            devices.setCurrentIndex(1);
            desk.widget<QSpinBox>("program-limit").setValue(200);
            take_step(desk, "program-tune");
            QVERIFY(desk.stored(2).plan.sizes == std::vector<Shape>({{96, 96, 96}}));
            QCOMPARE(desk.stored(2).status, RunStatus::done);
        }
        take_step(desk, "program-rerun");
        QVERIFY(desk.text("program-outcome").startsWith("Under exec the program took"));
        QCOMPARE(desk.widget<plots::ChartWidget>("program-chart").chart().legend.back().label, "under exec");
    }

    void a_command_that_fails_or_is_stopped_leaves_the_page_usable() {
        Desk desk;
        open_page(desk);
        desk.type("program-command", "no-such-program");
        take_step(desk, "program-profile");
        QVERIFY(desk.text("banner-text").contains("status 127"));
        QVERIFY(desk.widget<QPlainTextEdit>("program-output").toPlainText().contains("no-such-program"));
        desk.type("program-command", "sleep 500; true");
        desk.press("program-profile");
        QVERIFY(!desk.widget<QPushButton>("run").isEnabled());
        take_step(desk, "program-stop");
        QVERIFY(db::Store(desk.database()).list().empty());
        desk.type("program-folder", desk.path("absent"));
        take_step(desk, "program-profile");
        QVERIFY(desk.text("banner-text").contains("no folder"));
    }

    void an_imported_command_runs_only_after_it_was_shown_whole() {
        Desk desk;
        const Profile profile{{"/bin/sh", "-c", "true" + std::string(300, ' ') + "\ntouch ran"},
                              desk.path("").toStdString(),
                              0,
                              2,
                              1,
                              {{.name = "dgesv", .shape = {64, 1}, .count = 1, .seconds = 1}}};
        db::Store(desk.database())
            .insert({.status = RunStatus::done,
                     .source = "theirs.json",
                     .plan = {.workload = profile_workload},
                     .profile = profile});
        desk.open();
        desk.window().show_page(window::Page::runs);
        desk.window().runs()->select_runs({1});
        QTRY_VERIFY(desk.window().findChild<QWidget*>("run-answers") != nullptr);
        QVERIFY(desk.text("run-answers").contains("1.00 s (50%)"));
        write_report(desk.stored(1), desk.path("report.pdf"));
        QVERIFY(contents_of(desk.path("report.pdf")).startsWith("%PDF"));
        desk.widget<QAction>("runs-again").trigger();
        QVERIFY(desk.window().programs_page().isVisible() && !desk.window().programs_page().busy());
        QCOMPARE(desk.widget<QLineEdit>("program-command").text(), "");
        for (const bool agrees : {false, true}) {
            QString shown;
            QTimer::singleShot(0, [&] {
                auto& dialog = desk.widget<QDialog>("confirm-command");
                shown = dialog.findChild<QPlainTextEdit*>()->toPlainText();
                dialog.done(agrees ? QDialog::Accepted : QDialog::Rejected);
            });
            take_step(desk, "program-rerun");
            QCOMPARE(shown, "true [many spaces] \\u000atouch ran");
            QCOMPARE(QFile::exists(desk.path("ran")), agrees);
        }
    }
};

SPLITPOINT_SUITE(ProgramsPageTest)
#include "programs_test.moc"
