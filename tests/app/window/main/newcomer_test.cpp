#include "app/services/exec/derive.hpp"
#include "app/services/session/examples.hpp"
#include "app/window/experiment/experiment_page.hpp"
#include "app/window/experiment/plan_panel.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "db/store.hpp"
#include "engine/results/charts/geometry.hpp"
#include "tests/app/window/main/desk.hpp"
#include "tests/engine/results/analysis/made_runs.hpp"
#include "tests/support/suite.hpp"

#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QLabel>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTabBar>
#include <QTextBrowser>
#include <QToolButton>
#include <QTreeView>

using namespace splitpoint;
using namespace splitpoint::testing;

/// "I am new, on a laptop", in the real window.
class NewcomerTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Desk> desk_;

    void resize_to(QSize size) {
        desk_->window().resize(size);
        QTest::qWait(50);
    }

    static QStringList headings_of(const QString& markdown) {
        static const QRegularExpression heading("^#+ (.*)$", QRegularExpression::MultilineOption);
        static const QRegularExpression punctuation("[^\\w -]");
        QStringList anchors;
        for (const QRegularExpressionMatch& match : heading.globalMatch(markdown)) {
            anchors << match.captured(1).toLower().remove(punctuation).replace(' ', '-');
        }
        return anchors;
    }

private slots:
    void init() {
        desk_ = std::make_unique<Desk>();
        desk_->open();
    }

    void cleanup() { desk_.reset(); }

    void every_example_opens_once_and_makes_no_policy() {
        for (const Example& example : examples()) {
            for (int again = 0; again < 2; ++again) {
                desk_->choose("First screen");
                desk_->press("example-" + QString::fromUtf8(example.id));
            }
            const Run run = desk_->shown();
            QVERIFY(run.annotation.name.starts_with("Example: ") && !run.points.empty());
            QVERIFY(desk_->text("run-state").contains("an example"));
            QVERIFY_THROWS_EXCEPTION(exec::NoRuns, exec::derive_policy(db::Store(desk_->database()),
                                                                       run.hardware.value_or(Hardware())));
        }
        QCOMPARE(db::Store(desk_->database()).list().size(), examples().size());
    }

    void an_example_stays_one_when_it_is_deleted_opened_again_and_restored() {
        db::Store store(desk_->database());
        const RunId first = store.insert(example_run("h100")).id;
        store.remove({first});
        QVERIFY(store.insert(example_run("h100")).added);
        store.restore({first});
        QVERIFY(is_example(store.summary(first).uid));
    }

    void the_first_screen_leads_to_a_grid_to_cards_and_to_a_figure() {
        desk_->press("job-grid");
        QVERIFY(combinations(desk_->window().experiment().plan_panel().grid().value_or(Grid())).size() >= 4);
        desk_->press("job-card");
        QCOMPARE(desk_->widget<QTabBar>("pages").currentIndex(), static_cast<int>(window::Page::hardware));
        desk_->choose("First screen");
        bool was_offered = false;
        QTimer::singleShot(0, this, [&] {
            if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                was_offered = dialog->findChild<QWidget*>("figure-export") != nullptr;
                dialog->reject();
            }
        });
        desk_->press("job-figure");
        QVERIFY(was_offered && is_example(desk_->shown().uid));
    }

    void help_opens_the_manual_and_follows_its_links() {
        desk_->press("job-tutorial");
        auto& page = desk_->widget<QTextBrowser>("manual-page");
        QVERIFY(page.toPlainText().startsWith("Tutorial"));
        emit page.anchorClicked(QUrl("verdicts.md#comparing-runs"));
        QVERIFY(page.verticalScrollBar()->value() > 0);
        const auto& contents = desk_->widget<QListWidget>("manual-contents");
        QVERIFY(contents.currentItem()->text().startsWith("Statistics"));
        desk_->choose("Glossary");
        QVERIFY(page.toPlainText().startsWith("Glossary"));
        QCOMPARE(contents.count(), QDir(":/manual/docs").entryList({"*.md"}).size());
    }

    void every_link_and_picture_of_the_manual_exists() {
        static const QRegularExpression link(R"(\]\(([\w./-]*\.(?:md|png))?(?:#([\w-]+))?\))");
        const QFileInfoList pages =
            QDir(":/manual/docs").entryInfoList({"*.md"}) + QDir(":/manual").entryInfoList({"*.md"});
        for (const QFileInfo& page : pages) {
            const QString text = contents_of(page.filePath());
            for (const QRegularExpressionMatch& match : link.globalMatch(text)) {
                const QString target = QDir::cleanPath(
                    page.path() + "/" + (match.hasCaptured(1) ? match.captured(1) : page.fileName()));
                QVERIFY2(QFile::exists(target) &&
                             (!match.hasCaptured(2) ||
                              headings_of(contents_of(target)).contains(match.captured(2))),
                         qPrintable(page.fileName() + ": " + match.captured()));
            }
        }
    }

    void the_plot_has_half_of_a_laptops_window_and_the_points_are_a_click_away() {
        desk_->press("example-h100");
        resize_to({1366, 768});
        const plots::Range y = plots::fit_y(desk_->chart().chart());
        const int pixels =
            desk_->chart().position_of(0, y.low).y() - desk_->chart().position_of(0, y.high).y();
        QVERIFY2(2 * pixels >= 768, qPrintable(QString::number(pixels)));
        QVERIFY(!desk_->widget<QTreeView>("points").isVisible());
        desk_->widget<QToolButton>("fold-points").click();
        resize_to({1366, 760});
        QVERIFY(desk_->widget<QTreeView>("points").isVisible());
    }

    void the_window_fits_a_full_hd_screen_at_scale_2() {
        desk_->press("example-h100");
        // Less a title bar and a panel.
        const QSize room(960, 470);
        resize_to(room);
        QCOMPARE(desk_->window().size(), room);
        const QLabel& name = desk_->widget<QLabel>("answer-name");
        QCOMPARE(name.text(), "Example: A whole H100");
        QTRY_VERIFY(name.width() >= name.fontMetrics().horizontalAdvance(name.text()));
    }

    void only_an_unclear_answer_offers_more_samples() {
        for (const double spread : {0.01, 0.3}) {
            Run run = sweep_run({3, 0.9, 1}, spread);
            run.hardware = some_hardware();
            desk_->window().open_run(db::Store(desk_->database()).insert(run).id);
            QCOMPARE(desk_->widget<QToolButton>("settle").isVisible(), spread > 0.1);
        }
    }
};

SPLITPOINT_SUITE(NewcomerTest)
#include "newcomer_test.moc"
