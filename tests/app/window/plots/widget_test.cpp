#include "app/window/plots/chart_widget.hpp"
#include "engine/results/charts/describe.hpp"
#include "tests/db/sample_run.hpp"
#include "tests/support/suite.hpp"

#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QWheelEvent>

using namespace splitpoint;
using namespace splitpoint::plots;

class ChartWidgetTest : public QObject {
    Q_OBJECT

    Run run_;
    std::unique_ptr<ChartWidget> chart_;

    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
        QTest::mousePress(chart_->windowHandle(), Qt::LeftButton, keys, from, 600);
        QTest::mouseMove(chart_->windowHandle(), to);
        QTest::mouseRelease(chart_->windowHandle(), Qt::LeftButton, keys, to);
    }

    QString read_out_at(double x, double y) {
        QTest::mouseMove(chart_->windowHandle(), chart_->position_of(x, y));
        const auto* label = chart_->findChild<QLabel*>("read-out");
        return label->isVisible() ? label->text() : QString();
    }

private slots:
    void init() {
        run_ = testing::sample_run();
        chart_ = std::make_unique<ChartWidget>();
        chart_->resize(780, 500);
        chart_->set_chart(describe({&run_}));
        chart_->show();
        QVERIFY(QTest::qWaitForWindowExposed(chart_.get()));
    }

    void cleanup() { chart_.reset(); }

    void hovering_reads_points_and_predictions() {
        QVERIFY(read_out_at(0.5, 0.02).startsWith("Size 1024, 50%\n20.0 ms"));
        QCOMPARE(read_out_at(0.4, 0.03), "Size 1024 at 40%\nPredicted: 30.0 ms");
        QCOMPARE(read_out_at(0.9, 0.038), "");
    }

    void a_click_selects_a_point() {
        std::optional<PointKey> clicked;
        connect(chart_.get(), &ChartWidget::point_clicked, this, [&](PointKey point) { clicked = point; });
        drag(chart_->position_of(1, 0.015), chart_->position_of(1, 0.015));
        QCOMPARE(clicked, (PointKey{0, 3}));
    }

    void zoom_survives_updates_until_it_is_reset() {
        const QPoint whole = chart_->position_of(0.75, 0.01);
        drag(chart_->position_of(0.5, 0.02), chart_->position_of(1, 0.009), Qt::ShiftModifier);
        QVERIFY(qAbs(chart_->zoom().value_or(Zoom()).x.low - 0.5) < 0.01);
        const QPoint zoomed = chart_->position_of(0.75, 0.01);
        QVERIFY(zoomed != whole);
        run_.points.push_back(testing::sample_point(9, 0.1, 0.07));
        chart_->set_chart(describe({&run_}));
        QCOMPARE(chart_->position_of(0.75, 0.01), zoomed);
        QTest::mouseDClick(chart_->windowHandle(), Qt::LeftButton, {}, whole);
        QVERIFY(!chart_->zoom());
    }

    void zooming_to_the_best_leaves_out_the_slow_shares() {
        const auto shown = [&](const std::vector<std::pair<double, double>>& times, Metric metric) {
            run_.points.clear();
            for (const auto& [share, seconds] : times) {
                run_.points.push_back(
                    testing::sample_point(static_cast<int>(run_.points.size()), share, seconds));
            }
            chart_->set_chart(describe({&run_}, {.metric = metric}));
            chart_->zoom_to_best();
            const Range x = chart_->zoom().value_or(Zoom()).x;
            // Beyond 100% lies only the margin.
            return std::pair(qRound(100 * x.low), qRound(100 * std::min(x.high, 1.0)));
        };
        for (const Metric metric : {Metric::time, Metric::gflops}) {
            QCOMPARE(shown({{0, 2}, {0.9, 0.3}, {0.98, 0.11}, {0.99, 0.1}, {1, 0.105}}, metric),
                     std::pair(98, 100));
            QCOMPARE(shown({{0, 2}, {0.9, 0.3}, {1, 0.1}}, metric), std::pair(90, 100));
        }
    }

    void the_wheel_zooms_about_the_mouse_and_dragging_pans() {
        const QPoint at = chart_->position_of(0.5, 0.02);
        QWheelEvent wheel(at, chart_->mapToGlobal(at), {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(chart_->childAt(at), &wheel);
        QVERIFY(chart_->zoom().value_or(Zoom()).x.low > 0.1);
        QVERIFY((chart_->position_of(0.5, 0.02) - at).manhattanLength() < 15);
        const QPoint before = chart_->position_of(0.5, 0.02);
        drag(at, at + QPoint(40, -30));
        QVERIFY((chart_->position_of(0.5, 0.02) - before - QPoint(40, -30)).manhattanLength() < 3);
    }

    void measuring_asks_for_a_share_or_a_range() {
        std::vector<Range> asked;
        connect(chart_.get(), &ChartWidget::measure_requested, this, [&](Shape shape, Range shares) {
            QCOMPARE(shape.m, 1024);
            asked.push_back(shares);
        });
        chart_->set_measuring(true);
        drag(chart_->position_of(0.62, 0.02), chart_->position_of(0.62, 0.02));
        drag(chart_->position_of(0.9, 0.02), chart_->position_of(0.7, 0.03));
        QCOMPARE(asked, (std::vector<Range>{{0.62, 0.62}, {0.7, 0.9}}));
    }

    void the_clipboard_gets_an_image() {
        chart_->copy_to_clipboard();
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(1920, 1080));
    }
};

SPLITPOINT_SUITE(ChartWidgetTest)
#include "widget_test.moc"
