#include "engine/results/charts/describe.hpp"
#include "tests/engine/results/analysis/made_emulation.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;

class EmulationTest : public QObject {
    Q_OBJECT

    static QString keys_of(const plots::Chart& chart) {
        QStringList labels;
        for (const plots::LegendEntry& entry : chart.legend) {
            labels << testing::text_of(entry.label);
        }
        return labels.join("; ");
    }

    static Run two_sizes() {
        Run run = testing::run_with_both_methods(1e-8);
        for (const auto& [side, seconds] : {std::pair{512, 2.0}, {1024, 0.5}}) {
            testing::add_method(run, side, Method::native, {9, 1});
            testing::add_method(run, side, Method::emulated, {9, seconds});
        }
        return run;
    }

private slots:
    void the_sizes_say_from_where_it_pays() {
        const Run run = two_sizes();
        const plots::Chart chart = plots::describe({&run}, {.view = plots::View::sizes});
        QVERIFY(keys_of(chart).contains("cuda:0 alone, emulated"));
        QCOMPARE(chart.y.title, "Equivalent rate (GFLOP/s)");
        QCOMPARE(chart.rules.back().label, "emulation pays from 1024");
    }

    void a_row_of_the_heat_map_is_of_one_method() {
        Run run = two_sizes();
        testing::add_method(run, 1024, Method::native, {9, 3, 1});
        const plots::Chart chart = plots::describe({&run}, {.view = plots::View::heat_map});
        QCOMPARE(chart.y.ticks.at(0).label, "512");
        QCOMPARE(chart.y.ticks.at(1).label, "1024, emulated");
        QCOMPARE(chart.boxes.size(), 4U);
    }

    void an_overlay_names_a_reduced_accuracy() {
        const Run run = two_sizes();
        const Run older = testing::sweep_run({9, 1});
        QVERIFY(keys_of(plots::describe({&older, &run}, {.view = plots::View::sizes}))
                    .endsWith("(native and emulated at accuracy 1e-08)"));
    }

    void a_timeline_tells_emulated_multiplications_from_native_ones() {
        Run run = two_sizes();
        run.points[3].timeline = {2,
                                  {{1, Activity::compute, 0, 1, 1e9}, {1, Activity::compute, 1, 2, 1e9, 9}}};
        const plots::Chart chart = plots::describe({&run}, {.view = plots::View::timeline, .point = 3});
        QCOMPARE(keys_of(chart), "compute, native; emulated");
        QVERIFY(chart.boxes.at(0).colour != chart.boxes.at(1).colour);
        QVERIFY(chart.boxes.at(1).tip.ends_with("equiv.\nEmulated with 9 moduli"));
    }
};

SPLITPOINT_SUITE(EmulationTest)
#include "emulation_test.moc"
