#include "engine/results/charts/describe.hpp"
#include "engine/results/charts/geometry.hpp"
#include "tests/engine/results/analysis/made_tradeoff.hpp"
#include "tests/support/suite.hpp"

namespace splitpoint::testing {
namespace {

QStringList mark_labels(const plots::Chart& chart) {
    QStringList labels;
    for (const plots::Series& series : chart.series) {
        for (const plots::Sample& sample : series.samples) {
            labels << text_of(sample.label);
        }
    }
    labels.removeAll(QString());
    return labels;
}

} // namespace

class TradeoffTest : public QObject {
    Q_OBJECT

private slots:
    void emulation_is_a_curve_among_labelled_marks() {
        const Run run = made_tradeoff(1e-9);
        const plots::Chart chart = plots::describe({&run}, {plots::View::tradeoff});
        QCOMPARE(mark_labels(chart).join(", "), "native f64, f32, tf32, 15 moduli, 10 moduli, 8 moduli");
        QVERIFY(chart.x.log && chart.rules.at(0).x == 1e-9);
        const plots::Series& ring = chart.series.back();
        QVERIFY(ring.role == plots::Role::optimum && ring.samples.at(0).x == 1e-11 &&
                ring.samples[0].y == 0.5);
        QVERIFY(plots::is_showable(fit_x(chart), true));
        QVERIFY(
            !plots::describe({&run}, {.view = plots::View::tradeoff, .only_size = cube_of(8)}).empty.empty());
    }

    void wrong_and_native_results_are_no_part_of_the_curve() {
        Run run = made_tradeoff(0, {1, 0.8, 0, 0.4, 0.9, 0.2});
        alternatives_of(run)[1].moduli = 0;
        const plots::Chart chart = plots::describe({&run}, {plots::View::tradeoff});
        QCOMPARE(mark_labels(chart).join(", "), "native f64, f32, tf32, 8 moduli");
        QVERIFY(text_of(chart.subtitle).contains("wrong: emulation to 1e-09"));
    }

    void exact_results_have_a_place_on_the_axis() {
        Run run = made_tradeoff(0);
        for (Alternative& each : alternatives_of(run)) {
            each.element_error = 0;
        }
        const plots::Chart chart = plots::describe({&run}, {plots::View::tradeoff});
        const plots::Tick& exact = chart.x.ticks.at(0);
        QCOMPARE(exact.label, "exact");
        QVERIFY(exact.value > fit_x(chart).low && chart.series.at(0).samples.at(0).x == exact.value);
    }
};

SPLITPOINT_SUITE(TradeoffTest)

} // namespace splitpoint::testing

#include "tradeoff_test.moc"
