#include "app/window/experiment/experiment_page.hpp"
#include "app/window/experiment/multiply_dialog.hpp"
#include "app/window/experiment/plan_panel.hpp"
#include "app/window/models/table_model.hpp"
#include "app/window/notebook/runs_page.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "db/store.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/results/formats/export.hpp"
#include "tests/app/window/main/desk.hpp"
#include "tests/support/suite.hpp"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QScopeGuard>
#include <QTabBar>
#include <QTreeView>

#include <clocale>
#include <csignal>

using namespace splitpoint;
using namespace splitpoint::testing;

/// The real window against the real worker.
class MeasuringTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Desk> desk_;

    void measure(const Plan& plan, const QString& button = "run") {
        desk_->set_plan(plan);
        desk_->press(button);
        QTRY_VERIFY_WITH_TIMEOUT(!desk_->busy(), patience_ms);
        QCOMPARE(desk_->text("banner-text"), "");
    }

    /// Starts a run that would go on for long, and waits for its first points.
    void start_long_run() {
        Plan plan{.steps = 2, .samples = 3};
        for (int side = 32; side < 1000; ++side) {
            plan.sizes.push_back({side, side, side});
        }
        desk_->set_plan(plan);
        desk_->press("run");
        QTRY_VERIFY_WITH_TIMEOUT(!desk_->chart().chart().series.empty(), patience_ms);
        QVERIFY(desk_->busy());
    }

    [[nodiscard]] pid_t worker_pid() const { return contents_of(desk_->path("pid")).trimmed().toInt(); }

    void drag(double from, double to) {
        plots::ChartWidget& chart = desk_->chart();
        const auto at = [&](double share) {
            return chart.mapTo(&desk_->window(), QPoint(chart.position_of(share, 1).x(), chart.height() / 2));
        };
        QWindow* handle = desk_->window().windowHandle();
        QTest::mousePress(handle, Qt::LeftButton, {}, at(from), 600);
        QTest::mouseMove(handle, at(to));
        QTest::mouseRelease(handle, Qt::LeftButton, {}, at(to));
    }

private slots:
    void init() {
        desk_ = std::make_unique<Desk>();
        desk_->open({"sh", "-c", R"(echo $$ > "$0" && exec "$1")", desk_->path("pid").toStdString(),
                     local_worker().front()});
        if (!desk_->text("welcome-devices").contains(":0:")) {
            QSKIP("there is no second device, not even PoCL");
        }
    }

    void cleanup() { desk_.reset(); }

    void a_run_is_drawn_stored_and_reopened() {
        measure({.name = "Two sizes", .sizes = {{48, 48, 48}, {96, 96, 96}}, .steps = 2, .samples = 3});
        const Run run = desk_->stored(1);
        QCOMPARE(run.status, RunStatus::done);
        QCOMPARE(std::ranges::count(run.points, PointStatus::ok, &Point::status), 6);
        QVERIFY(desk_->shown().points == run.points);

        desk_->open();
        desk_->window().show_page(window::Page::runs);
        desk_->window().runs()->select_runs({1});
        desk_->widget<QAction>("runs-open").trigger();
        QVERIFY(desk_->chart().isVisible());
        QCOMPARE(
            std::ranges::count(desk_->chart().chart().series, plots::Role::measured, &plots::Series::role),
            2);
        QCOMPARE(desk_->widget<QTreeView>("answers").model()->rowCount(), 2);
        QCOMPARE(desk_->widget<QTreeView>("points").model()->rowCount(), 6);
        desk_->choose("Timeline");
        QVERIFY(!desk_->chart().chart().boxes.empty());

        desk_->widget<QAction>("runs-again").trigger();
        QTRY_VERIFY_WITH_TIMEOUT(desk_->shown().id == 2 && !desk_->busy(), patience_ms);
        QCOMPARE(desk_->stored(2).points.size(), 6);
    }

    void curves_grow_under_the_users_zoom_until_stop() {
        start_long_run();
        const plots::Zoom zoom{{40, 60}, {0.5, 2}};
        desk_->chart().set_zoom(zoom);
        const std::size_t drawn = desk_->chart().chart().series.front().samples.size();
        QTRY_VERIFY_WITH_TIMEOUT(desk_->chart().chart().series.front().samples.size() > drawn, patience_ms);
        QCOMPARE(desk_->chart().zoom(), zoom);
        QVERIFY(desk_->text("plan-status").contains('%'));

        desk_->press("stop");
        QTRY_VERIFY(!desk_->busy());
        QCOMPARE(desk_->stored(1).status, RunStatus::stopped);
        QCOMPARE(desk_->stored(1).points.size(), desk_->shown().points.size());
        QVERIFY(desk_->text("run-state").contains("stopped"));
        QVERIFY(desk_->widget<QPushButton>("run").isEnabled());
    }

    void a_worker_crash_keeps_the_points_and_says_so() {
        start_long_run();
        QVERIFY(worker_pid() > 1 && kill(worker_pid(), SIGKILL) == 0);
        QTRY_VERIFY(!desk_->busy());
        QVERIFY(desk_->text("banner-text").contains("finished points are kept"));
        QCOMPARE(desk_->stored(1).status, RunStatus::interrupted);
        QVERIFY(!desk_->stored(1).points.empty());
    }

    void closing_stops_the_run_and_its_worker() {
        start_long_run();
        desk_->close();
        QCOMPARE(desk_->stored(1).status, RunStatus::stopped);
        QCOMPARE(kill(worker_pid(), 0), -1);
    }

    void clicks_and_ranges_add_points_to_a_search() {
        measure({.sizes = {{128, 128, 128}}, .samples = 3}, "find");
        const std::size_t found = desk_->stored(1).points.size();
        QVERIFY(desk_->chart().chart().subtitle.find("median error") != std::string::npos);
        desk_->choose("Measure by clicking");
        drag(0.37, 0.37);
        drag(0.6, 0.76);
        QTRY_VERIFY_WITH_TIMEOUT(!desk_->busy(), patience_ms);
        const Run run = desk_->stored(1);
        QVERIFY(run.points.size() >= found + 8);
        QVERIFY(std::ranges::count(std::span(run.points).subspan(found), 0.37, share_of) > 0);
        QCOMPARE(share_of(run.points.back()).value_or(0), 0.74);
        QCOMPARE(run.status, RunStatus::done);
        QCOMPARE(desk_->shown().points.size(), run.points.size());
        const auto& table = desk_->widget<QTreeView>("points");
        QVERIFY(table.currentIndex().data(models::TableModel::key_role).toInt() > run.points[found].id);
    }

    void every_workload_is_chosen_measured_and_drawn() {
        desk_->set_plan({.sizes = {{8, 8, 8}}, .steps = 2, .samples = 3});
        auto& choice = desk_->widget<QComboBox>("workload");
        for (int index = 1; index < choice.count(); ++index) {
            QTest::keyClick(&choice, Qt::Key_Down);
            desk_->type("sizes", "10");
            for (const char* field : {"batch", "vectors", "chain-steps"}) {
                if (desk_->widget<QLineEdit>(field).isVisible()) {
                    desk_->type(field, "40");
                }
            }
            desk_->press("run");
            QTRY_VERIFY_WITH_TIMEOUT(!desk_->busy(), patience_ms);
            const Run run = desk_->stored(index);
            QCOMPARE(QString::fromStdString(run.plan.workload), choice.currentText());
            // One block of a factorization cannot be halved, and PoCL has no eigh or svd.
            const auto skipped = std::ranges::count(run.points, PointStatus::skipped, &Point::status);
            QCOMPARE(std::ranges::count_if(run.points, is_usable) + skipped, std::ssize(run.points));
            QVERIFY((kind_of(run.plan).indivisible ? 2 : 3) * skipped <= std::ssize(run.points));
            QVERIFY(!desk_->chart().chart().series.empty());
        }
    }

    void a_german_locale_stores_and_exports_the_same_numbers() {
        const std::string before = std::setlocale(LC_ALL, nullptr);
        const auto restore = qScopeGuard([&] {
            std::setlocale(LC_ALL, before.c_str());
            QLocale::setDefault(QLocale::system());
        });
        if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) {
            QSKIP("the locale de_DE.UTF-8 is not installed");
        }
        QLocale::setDefault(QLocale::German);
        desk_->open();
        measure({.sizes = {{64, 64, 64}},
                 .shares = {{0.25}, {0.5}},
                 .samples = 3,
                 .options = {kinds::alpha.is(1.5)}});
        desk_->choose("Points as CSV", desk_->path("points.csv"));
        desk_->choose("Whole run as JSON", desk_->path("run.json"));

        std::setlocale(LC_ALL, "C");
        const Run run = desk_->stored(1);
        QCOMPARE(kinds::alpha.of(run.plan), 1.5);
        QCOMPARE(run.plan.shares, (std::vector<Shares>{{0.25}, {0.5}}));
        QVERIFY(contents_of(desk_->path("points.csv")).contains(",0.25,"));
        QCOMPARE(contents_of(desk_->path("points.csv")).toStdString(), formats::points_csv(run));
        QCOMPARE(contents_of(desk_->path("run.json")).toStdString(), formats::run_json(run));
    }

    void files_are_multiplied() {
        put_file(desk_->path("a.mtx"), "%%MatrixMarket matrix array real general\n1 2\n3\n5\n");
        put_file(desk_->path("b.mtx"), "%%MatrixMarket matrix array real general\n2 1\n7\n11\n");
        views::MultiplyDialog dialog({desk_->database()}, detect_hardware(), nullptr);
        const auto outcome = [&](const QString& b) {
            dialog.findChild<QLineEdit*>("a-file")->setText(desk_->path("a.mtx"));
            dialog.findChild<QLineEdit*>("b-file")->setText(desk_->path(b));
            dialog.findChild<QLineEdit*>("output-file")->setText(desk_->path("c.mtx"));
            auto* button = dialog.findChild<QPushButton*>("multiply");
            button->click();
            return QTest::qWaitFor([&] { return button->isEnabled(); }, patience_ms)
                       ? dialog.findChild<QLabel*>("outcome")->text()
                       : QString();
        };
        QVERIFY(outcome("a.mtx").startsWith("Nothing was written"));
        QVERIFY(outcome("b.mtx").startsWith("Wrote"));
        QCOMPARE(contents_of(desk_->path("c.mtx")).trimmed().split('\n').back().toDouble(), 76.0);
        dialog.findChild<QCheckBox*>("emulated")->click();
        dialog.findChild<QCheckBox*>("native")->click();
        dialog.findChild<QLineEdit*>("accuracy")->setText("1e-9");
        const QString emulated = outcome("b.mtx");
        QVERIFY2(emulated.contains("at accuracy 1e-09. What ran: 100% emulated"), qPrintable(emulated));
    }

    void the_methods_and_the_accuracy_show_only_where_they_apply() {
        const auto plan = [&] {
            return desk_->window().findChild<views::PlanPanel*>()->plan().value_or(Plan());
        };
        desk_->set_plan({.sizes = {{64, 64, 64}}, .devices = {"cpu"}});
        auto& emulated = desk_->widget<QCheckBox>("emulated");
        const auto& accuracy = desk_->widget<QLineEdit>("accuracy");
        QVERIFY(emulated.isVisible() && !emulated.isChecked() && !accuracy.isVisible());
        QVERIFY(plan().methods.empty());
        emulated.click();
        desk_->type("accuracy", "3");
        QVERIFY(desk_->text("accuracy-fault").contains("from 1e-15 to 0.01"));
        desk_->type("accuracy", "1e-8");
        QVERIFY(plan().methods == std::vector({Method::native, Method::emulated}));
        QCOMPARE(kinds::accuracy.of(plan()).real, 1e-8);
        desk_->set_plan({.precision = Precision::f32, .sizes = {{64, 64, 64}}, .devices = {"cpu"}});
        QVERIFY(!emulated.isVisible() && !accuracy.isVisible());
    }

    void a_plan_with_files_runs_again_once_they_are_read() {
        const std::string file = desk_->path("a.csv").toStdString();
        put_file(desk_->path("a.csv"), "5,7\n2,4\n");
        emit desk_->window().runs()->run_again_requested(
            {.devices = {"cpu"}, .samples = 3, .a_file = file, .b_file = file});
        QCOMPARE(desk_->text("plan-status"), "Reading the matrix files…");
        QTRY_VERIFY_WITH_TIMEOUT(!desk_->shown().points.empty(), patience_ms);
        QCOMPARE(desk_->shown().points[0].setting.shape, (Shape{2, 2, 2}));
    }

    void matrix_files_that_are_dropped_on_the_runs_page_are_multiplied() {
        desk_->window().show_page(window::Page::runs);
        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(desk_->path("a.npy"))});
        QDragEnterEvent enter({}, Qt::CopyAction, &dropped, {}, {});
        QDropEvent release({}, Qt::CopyAction, &dropped, {}, {});
        QApplication::sendEvent(desk_->window().runs(), &enter);
        QApplication::sendEvent(desk_->window().runs(), &release);
        QString operand;
        QTimer closer;
        closer.callOnTimeout([&] {
            if (QWidget* dialog = QApplication::activeModalWidget()) {
                const auto* line = dialog->findChild<QLineEdit*>("a-file");
                operand = line != nullptr ? line->text() : "";
                dialog->close();
            }
        });
        closer.start(10);
        QTRY_COMPARE(operand, desk_->path("a.npy"));
    }

    void a_file_with_several_matrices_offers_them() {
        const QString file = desk_->path("two.mat");
        put_file(file, "# name: A\n# type: matrix\n# rows: 1\n# columns: 2\n 3 5\n"
                       "# name: B\n# type: matrix\n# rows: 2\n# columns: 1\n 7\n 11\n");
        const views::MultiplyDialog dialog({desk_->database()}, {}, nullptr, {file + ":A", file});
        QTRY_COMPARE(dialog.findChild<QComboBox*>("a-file-choice")->currentText(), "A (1 x 2)");
        auto* list = dialog.findChild<QComboBox*>("b-file-choice");
        auto* line = dialog.findChild<QLineEdit*>("b-file");
        QTRY_COMPARE(list->count(), 2);
        QCOMPARE(list->currentIndex(), -1);
        QTest::keyClick(list, Qt::Key_End);
        QCOMPARE(line->text(), file + ":B");
        QCOMPARE(list->currentText(), "B (2 x 1)");
        line->setText(desk_->path("absent.npy"));
        QVERIFY(list->isHidden());
    }
};

SPLITPOINT_SUITE(MeasuringTest)
#include "measuring_test.moc"
