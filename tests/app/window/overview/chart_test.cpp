#include "engine/results/charts/overview/describe.hpp"
#include "tests/engine/results/overview/made_grid.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::testing;
using overview::Measure;

class ChartTest : public QObject {
    Q_OBJECT

    static plots::Chart chart_of(const std::vector<Run>& runs, const overview::ChartRequest& request = {}) {
        return overview::describe(overview::overview_of(overview::list_of(runs)), request);
    }

    /// "1:8 2:-", where the second is a gap.
    static QString samples_of(const plots::Series& series) {
        QStringList samples;
        for (const plots::Sample& sample : series.samples) {
            samples << QString("%1:%2").arg(sample.x).arg(sample.y ? QString::number(*sample.y) : "-");
        }
        return samples.join(" ");
    }

    static QString legend_of(const plots::Chart& chart) {
        QStringList labels;
        for (const plots::LegendEntry& entry : chart.legend) {
            labels << text_of(entry.label);
        }
        return labels.join("|");
    }

private slots:
    void a_grid_is_time_against_threads_with_colours_and_panels() {
        const plots::Chart chart = chart_of(made_grid());
        QCOMPARE(text_of(chart.title), "Best time against threads (size 2048) — First look");
        QCOMPARE(legend_of(chart), "f64|f32");
        QCOMPARE(chart.panels.size(), 2);
        QCOMPARE(text_of(chart.panels[1].title), "pageable");
        QCOMPARE(samples_of(chart.panels[0].series.at(0)), "1:8 2:8 8:4");
        QCOMPARE(samples_of(chart.panels[1].series.at(1)), "1:8 2:8 8:4");
    }

    void emulation_and_its_accuracy_are_always_named() {
        std::vector<Run> runs{grid_run(Precision::f32, MemoryMode::pinned, 1),
                              grid_run(Precision::f64, MemoryMode::pinned, 1)};
        runs[1].plan.methods = {Method::native, Method::emulated};
        runs[1].plan.options["accuracy"] = Scalar(1e-8);
        const QString legend =
            legend_of(chart_of(runs, {.wishes = {.x = "size", .colour = "precision", .panel = "none"}}));
        QVERIFY2(legend.contains("native and emulated, accuracy 1e-08"), qPrintable(legend));
    }

    void each_measure_has_its_own_figures() {
        std::vector<Run> runs = made_grid();
        runs.resize(3);
        for (const auto& [measure, samples] : {std::pair{Measure::share, "1:1 2:1 8:0.5"},
                                               {Measure::gain, "1:1 2:1 8:2"},
                                               {Measure::cpu_time, "1:8 2:4 8:1"},
                                               {Measure::accelerator_time, "1:1 2:1 8:1"},
                                               {Measure::rate, "1:2.14748 2:2.14748 8:4.29497"}}) {
            QCOMPARE(samples_of(chart_of(runs, {measure}).series.at(0)), samples);
        }
    }

    void a_whole_card_stands_at_its_size_among_its_slices() {
        const plots::Chart chart = chart_of(made_slices());
        QCOMPARE(samples_of(chart.series.at(0)), "2:0.5 8:0.5 32:0.5 132:0.5");
        QVERIFY(chart.x.log);
        QCOMPARE(text_of(chart.x.ticks.back().label), "whole");
    }

    void a_setting_without_a_part_gets_marks_and_names_get_no_line() {
        const plots::Chart chart = chart_of(made_grid(), {.wishes = {"memory", "threads", "none"}});
        QCOMPARE(legend_of(chart), "1 thread|2 threads|8 threads|f64|f32");
        QCOMPARE(chart.series.size(), 6);
        QVERIFY(chart.series[0].style.line == plots::Line::none);
        QVERIFY(chart.series[0].samples[0].x < chart.series[1].samples[0].x);
        QVERIFY(chart.series[0].style.marker != chart.series[1].style.marker);
    }

    void failed_and_untrusted_runs_are_gaps() {
        std::vector<Run> runs = made_grid();
        runs.resize(3);
        runs[0].annotation.untrusted = "crowded";
        runs[1].points.clear();
        const plots::Chart chart = chart_of(runs, {Measure::cpu_time});
        QCOMPARE(samples_of(chart.series.at(0)), "1:- 2:- 8:1");
        QVERIFY(text_of(chart.subtitle).contains("No figure for 4 configurations"));
    }

    void runs_of_different_hardware_are_never_joined() {
        std::vector<Run> runs = made_grid();
        runs.resize(2);
        Hardware other = some_hardware();
        other.devices[1].name = "V100";
        runs[1].hardware = other;
        const plots::Chart chart = chart_of(runs);
        QCOMPARE(legend_of(chart), "size 1024|size 2048|H100|V100");
        QCOMPARE(samples_of(chart.series.at(0)), "1:1");
    }

    void an_impossible_wish_is_explained() {
        QVERIFY(chart_of(made_slices(), {.wishes = {"threads"}}).empty.ends_with("choose from slice, size"));
    }
};

SPLITPOINT_SUITE(ChartTest)
#include "chart_test.moc"
