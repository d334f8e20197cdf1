#include "engine/results/charts/describe.hpp"
#include "engine/results/charts/geometry.hpp"
#include "engine/results/whatif/forecast.hpp"
#include "tests/db/sample_run.hpp"
#include "tests/engine/results/whatif/made_machine.hpp"
#include "tests/support/suite.hpp"

#include <cmath>

using namespace splitpoint;
using namespace splitpoint::plots;
using testing::sample_point;
using testing::sample_run;

namespace {

std::vector<Series> with_role(const Chart& chart, Role role) {
    std::vector<Series> found = chart.series;
    std::erase_if(found, [&](const Series& series) { return series.role != role; });
    return found;
}

QStringList legend_of(const Chart& chart) {
    QStringList labels;
    for (const LegendEntry& entry : chart.legend) {
        labels << QString::fromStdString(entry.label);
    }
    return labels;
}

Point& add_point(Run& run, std::int64_t side, double share, double seconds) {
    Point& point = run.points.emplace_back(sample_point(static_cast<int>(run.points.size()), share, seconds));
    point.setting.shape = {side, side, side};
    point.timing = Timing{seconds, Interval{seconds * 0.997, seconds * 1.003}, 7,
                          gemm_flops(point.setting.shape) / seconds / 1e9};
    return point;
}

Run empty_run() {
    Run run = sample_run();
    run.points.clear();
    run.studies.clear();
    run.plan.sizes.clear();
    return run;
}

Run imported_from(Run run) {
    run.hardware.reset();
    run.studies.clear();
    std::erase_if(run.points, [](const Point& point) { return !is_usable(point); });
    for (Point& point : run.points) {
        point.status = PointStatus::imported;
        point.timing->interval_s.reset();
    }
    return run;
}

} // namespace

class DescribeTest : public QObject {
    Q_OBJECT

private slots:
    void a_failed_point_is_a_gap() {
        const Run run = sample_run();
        const Chart chart = describe({&run});
        const Series curve = with_role(chart, Role::measured).at(0);
        QCOMPARE(curve.samples.size(), 5);
        QCOMPARE(curve.samples[1].x, 0.25);
        QVERIFY(!curve.samples[1].y);
        QVERIFY(!value_at(curve, 0.3));
        QVERIFY(fit_y(chart).low > 0);
        QVERIFY(chart.subtitle.find("1 point without a time is a gap") != std::string::npos);
    }

    void values_that_are_all_zero_get_an_axis_from_0_to_1() {
        Chart chart;
        chart.series.emplace_back().samples = {{.x = 1, .y = 0}, {.x = 2, .y = 0}};
        QVERIFY(fit_y(chart).low < 0 && fit_y(chart).high > 1);
    }

    void the_optimum_is_neither_wrong_nor_a_baseline() {
        Run run = sample_run();
        add_point(run, 1024, 0.9, 0.001).status = PointStatus::wrong;
        add_point(run, 1024, 1, 0.002).setting.strategy = Strategy::plain;
        const Chart chart = describe({&run});
        QCOMPARE(with_role(chart, Role::optimum).at(0).samples.at(0).x, 0.75);
        QCOMPARE(chart.x.ticks.at(0).label, "plain");
        QCOMPARE(with_role(chart, Role::reference).at(0).samples.at(0).x, chart.x.ticks[0].value);
    }

    void labelled_points_are_marked() {
        const Run run = sample_run();
        const Series flags = with_role(describe({&run}), Role::flag).at(0);
        QCOMPARE(flags.samples.size(), 1);
        QCOMPARE(flags.samples[0].x, 0.75);
    }

    void metrics_convert_values_intervals_and_predictions() {
        const Run run = sample_run();
        const Chart relative = describe({&run}, {.metric = Metric::relative});
        QCOMPARE(with_role(relative, Role::measured).at(0).samples[0].y.value_or(0), 4.0);
        QCOMPARE(with_role(relative, Role::predicted).at(0).samples.back().y.value_or(0), 1.5);
        const Sample rate =
            with_role(describe({&run}, {.metric = Metric::gflops}), Role::measured).at(0).samples[0];
        QCOMPARE(rate.y.value_or(0), 53.6870912);
        QCOMPARE(rate.interval.value_or(Range()).low, 53.6870912 / 1.003);
        QCOMPARE(describe({&run}).y.title, "Time (ms)");
    }

    void the_charts_predict_what_what_if_does() {
        Run run = testing::made_sweep();
        run.plan.goal = Goal::find;
        run.points.erase(run.points.begin());
        // The calibration took the CPU for half as fast as the points found it.
        run.studies[0].model = Model{{{.gflops = 250}, {2000, 50e9, 50e9, 1e-5}}, {{0, 0.55}, {1, 0.07}}};
        const whatif::Forecast stored = whatif::forecast(whatif::machine_of(run), {}, run.plan.sizes[0]);
        const Series curve = with_role(describe({&run}), Role::predicted).at(0);
        for (const double share : {0.0, 0.1, 0.9}) {
            QCOMPARE(value_at(curve, share).value_or(0), seconds_at(stored, share).value_or(1));
        }
        const Box cell = describe({&run}, {View::heat_map, Metric::time}).boxes.at(0);
        QCOMPARE(cell.value.value_or(0), seconds_at(stored, 1.0 / 128).value_or(1));
    }

    void measured_imported_predicted_and_reversed_look_different() {
        Run run = sample_run();
        const Run imported = imported_from(run);
        add_point(run, 1024, 0.5, 0.03).setting.order = LaunchOrder::reversed;
        const Chart own = describe({&run});
        const Series foreign = with_role(describe({&imported}), Role::imported).at(0);
        const std::vector<Series> measured = with_role(own, Role::measured);
        const QSet<Line> lines{measured.at(0).style.line, measured.at(1).style.line, foreign.style.line,
                               with_role(own, Role::predicted).at(0).style.line};
        QCOMPARE(lines.size(), 4);
        QVERIFY(foreign.style.hollow && !foreign.samples[0].interval);
        QVERIFY(own.subtitle.find("median error") != std::string::npos);
        QVERIFY(with_role(describe({&run}, {.predictions = false}), Role::predicted).empty());
    }

    void overlaid_runs_have_a_colour_and_a_name_each() {
        const Run first = sample_run();
        Run second = sample_run();
        second.annotation = {.name = "new\ndriver", .untrusted = "faulty"};
        const Chart chart = describe({&first, &second});
        const std::vector<Series> curves = with_role(chart, Role::measured);
        QVERIFY(curves.at(0).style.colour != curves.at(1).style.colour);
        QCOMPARE(curves[1].samples[0].point, (PointKey{1, 0}));
        QCOMPARE(legend_of(chart).mid(0, 2), (QStringList{"Größe 1024", "new driver (untrusted)"}));
    }

    void overlaid_runs_of_one_name_are_told_apart() {
        Run first = sample_run();
        Run second = first;
        first.id = 4;
        second.id = 7;
        for (const View view : {View::shares, View::sizes, View::best_share}) {
            QCOMPARE(legend_of(describe({&first, &second}, {.view = view})).mid(0, 2),
                     (QStringList{"Run 4: Größe 1024", "Run 7: Größe 1024"}));
        }
    }

    void an_overlaid_run_that_is_not_drawn_says_why() {
        const Run first = sample_run();
        Run second = empty_run();
        second.annotation.name = "small";
        add_point(second, 8, 0.5, 1e-3);
        const Chart chart = describe({&first, &second}, {.only_size = Shape{1024, 1024, 1024}});
        QCOMPARE(legend_of(chart).at(1), "small (other sizes)");
    }

    void no_overlaid_run_is_crowded_out_by_the_sizes_of_others() {
        Run sweep = empty_run();
        Run table = empty_run();
        for (const int side : {64, 128, 256, 512, 1024, 2048}) {
            add_point(sweep, side, 0, 1);
            add_point(sweep, side, 1, 2);
        }
        add_point(table, 100, 0.5, 1);
        table = imported_from(table);
        for (const RunList& runs : {RunList{&sweep, &sweep, &table}, RunList{&table, &sweep}}) {
            const Chart chart = describe(runs);
            QCOMPARE(with_role(chart, Role::imported).size(), 1);
            QVERIFY(chart.subtitle.find("5 of 7 sizes") != std::string::npos);
        }
        table.points[0].setting.shares.clear();
        QCOMPARE(with_role(describe({&sweep, &sweep, &table}), Role::imported).size(), 1);
        QVERIFY(legend_of(describe({&sweep, &table}, {View::shares})).at(1).endsWith("(no shares)"));
    }

    void a_run_with_swapped_devices_is_mirrored() {
        Run first = empty_run();
        Run second = empty_run();
        second.plan.devices = {"cuda:0", "cpu"};
        for (const auto& [share, seconds] : {std::pair{0.0, 19.0}, {0.75, 0.5}, {1.0, 1.0}}) {
            add_point(first, 64, share, seconds);
            add_point(second, 64, 1 - share, seconds);
        }
        for (const View view : {View::shares, View::best_share}) {
            const Chart chart = describe({&first, &second}, {view});
            const std::vector<Series> curves = with_role(chart, Role::measured);
            QVERIFY(std::ranges::equal(
                curves.at(0).samples, curves.at(1).samples,
                [](const Sample& one, const Sample& other) { return one.x == other.x && one.y == other.y; }));
            QVERIFY(chart.subtitle.find("mirrored") != std::string::npos);
        }
        QCOMPARE(describe({&first, &second}).x.title, "Share of the work on the GPU");
        second.plan.devices = {"opencl:0", "cpu"};
        QCOMPARE(describe({&first, &second}).x.title, "Share of the work on the second device");
    }

    void no_line_crosses_what_a_search_left_unmeasured() {
        Run run = sample_run();
        run.plan.goal = Goal::find;
        for (const bool predictions : {true, false}) {
            const Chart chart = describe({&run}, {.predictions = predictions});
            QCOMPARE(with_role(chart, Role::measured).at(0).style.line, Line::none);
        }
    }

    void hundreds_of_sizes_stay_readable() {
        Run run = empty_run();
        for (int side = 1; side <= 300; ++side) {
            add_point(run, side, 0, 1e-3 * side);
            add_point(run, side, 1, 2e-3 * side);
        }
        const Chart chart = describe({&run});
        QCOMPARE(with_role(chart, Role::measured).size(), 8);
        QVERIFY(legend_of(chart).contains("size 300"));
        QVERIFY(chart.subtitle.find("8 of 300 sizes") != std::string::npos);
        QCOMPARE(with_role(describe({&run}, {.only_size = Shape{7, 7, 7}}), Role::measured).size(), 1);
        QCOMPARE(describe({&run}, {.view = View::heat_map}).boxes.size(), 600);
    }

    void runs_without_shares_are_drawn_against_size() {
        Run run = empty_run();
        for (int side = 8; side <= 800; side += 8) {
            add_point(run, side, 0, 1e-3 * side).setting.shares.clear();
        }
        run = imported_from(run);
        QCOMPARE(default_view({&run}), View::sizes);
        QCOMPARE(with_role(describe({&run}), Role::imported).at(0).samples.size(), 100);
        QVERIFY(!describe({&run}, {.view = View::shares}).empty.empty());
    }

    void work_that_cannot_be_split_is_drawn_against_size() {
        Run run = sample_run();
        run.plan.sizes = {{512}, {1024}};
        QCOMPARE(default_view({&run}), View::shares);
        run.plan.workload = "eigh";
        QCOMPARE(default_view({&run}), View::sizes);
    }

    void chunks_stand_beside_the_best_static_split() {
        Run run = sample_run();
        for (const int chunks : {64, 16}) {
            Setting& setting = add_point(run, 1024, 0, 0.011 + chunks * 1e-5).setting;
            setting = {setting.shape, Strategy::dynamic, {}, chunks};
        }
        const Chart chart = describe({&run}, {.view = View::chunks});
        QCOMPARE(with_role(chart, Role::measured).at(0).samples.at(0).x, 16.0);
        QCOMPARE(value_at(with_role(chart, Role::reference).at(0), 32).value_or(0), 0.01);
    }

    void the_heat_map_has_a_row_for_each_planned_size_and_a_ridge() {
        Run run = sample_run();
        run.plan.sizes.push_back({2048, 2048, 2048});
        const Chart chart = describe({&run}, {.view = View::heat_map});
        QCOMPARE(chart.y.ticks.size(), 2);
        QCOMPARE(chart.boxes.size(), 4);
        QCOMPARE(chart.boxes[0].x.high, 0.125);
        QCOMPARE(chart.boxes[1].x.low, 0.375);
        QCOMPARE(with_role(chart, Role::optimum).at(0).samples.at(0).x, 0.75);
    }

    void sizes_show_the_crossover_and_cliffs() {
        Run run = empty_run();
        for (int side = 1020; side <= 1029; ++side) {
            add_point(run, side, 0, 0.02);
            add_point(run, side, 1, side < 1024 ? 0.04 : 0.01);
        }
        const Chart chart = describe({&run}, {.view = View::sizes});
        QCOMPARE(chart.rules.at(0).x, 1024.0);
        QCOMPARE(with_role(chart, Role::flag).at(0).samples.at(0).x, 1023.0);
        const Series best = describe({&run}, {.view = View::best_share}).series.at(0);
        QCOMPARE(best.samples.front().y, 0.0);
        QCOMPARE(best.samples.back().y, 1.0);
    }

    void a_gpu_that_wins_at_every_size_has_no_crossover() {
        Run run = empty_run();
        for (const int side : {1024, 2048}) {
            add_point(run, side, 0, 0.02);
            add_point(run, side, 1, 0.01);
        }
        const Chart chart = describe({&run}, {.view = View::sizes});
        QVERIFY(chart.rules.empty());
        QVERIFY(chart.subtitle.find("at every size") != std::string::npos);
    }

    void the_timeline_has_a_bar_for_each_span() {
        const Run run = sample_run();
        const Chart chart = describe({&run}, {.view = View::timeline});
        QCOMPARE(chart.boxes.size(), 4);
        QCOMPARE(chart.y.ticks.size(), 3);
        QCOMPARE(chart.y.ticks.back().label, "cpu");
        QVERIFY(chart.subtitle.find("CPU") != std::string::npos);
        QVERIFY(!describe({&run}, {.view = View::timeline, .point = 0}).empty.empty());
    }

    void reuse_is_time_for_each_product() {
        Run run = sample_run();
        run.studies[0].reuse = Reuse{1, 0.01, {{1, 0.012}, {2, 0.014}, {4, 0.018}}, 0.012, 0.008};
        const Chart chart = describe({&run}, {.view = View::reuse});
        QCOMPARE(chart.series.at(0).samples.at(2).y.value_or(0), 0.0045);
        QCOMPARE(chart.rules.at(0).x, 2.0);
    }

    void methods_have_a_curve_each_and_block_sizes_their_fastest_share() {
        Run run = empty_run();
        run.plan.workload = "lu";
        run.plan.blocks = {64, 128};
        for (const auto& [block, share, seconds] : std::vector<std::tuple<int, double, double>>{
                 {64, 0, 0.4}, {64, 1, 0.3}, {128, 0, 0.2}, {128, 1, 0.5}}) {
            Point& point = add_point(run, 512, share, seconds);
            point.setting.shape = {512};
            point.setting.method = Method::cpu_panels;
            point.setting.block = block;
        }
        const Chart blocks = describe({&run}, {.view = View::blocks});
        QCOMPARE(blocks.series.at(0).samples.size(), 2);
        QCOMPARE(blocks.series[0].samples[0].y.value_or(0), 0.3);
        QCOMPARE(blocks.series[0].samples[1].y.value_or(0), 0.2);
        const std::vector<Series> curves = with_role(describe({&run}, {}), Role::measured);
        QCOMPARE(curves.size(), 2);
        QVERIFY(curves[0].style.colour != curves[1].style.colour);
        QCOMPARE(legend_of(describe({&run}, {})), QStringList({"block 64", "block 128", "fastest"}));

        add_point(run, 512, 1, 0.7).setting = {
            .shape = {512}, .strategy = Strategy::cusolver, .shares = {0, 1}};
        const Series level = with_role(describe({&run}, {.view = View::blocks}), Role::reference).at(0);
        QCOMPARE(level.samples.size(), 2);
        QCOMPARE(level.samples[1].y.value_or(0), 0.7);
    }

    void a_block_size_that_follows_the_size_hides_no_method() {
        Run run = empty_run();
        run.plan.workload = "lu";
        for (const int side : {1024, 2048}) {
            for (const Method method : {Method::local_panels, Method::cpu_panels, Method::gpu_panels}) {
                Setting& setting = add_point(run, side, 1, 0.1).setting;
                setting = {.shape = {side}, .shares = {0, 1}, .method = method, .block = side / 16};
            }
        }
        QCOMPARE(with_role(describe({&run}, {.view = View::shares}), Role::measured).size(), 6);
    }

    void shortcuts_are_told_apart_and_their_rates_called_equivalent() {
        Run run = empty_run();
        run.plan.workload = "small-chain";
        run.studies = {{.shape = {10}, .model = Model{.curve = {{0, 1}, {1, 1}}}}};
        for (const auto& [method, seconds] : {std::pair{Method::stepping, 1.0}, {Method::squaring, 0.001}}) {
            add_point(run, 10, 0, seconds).setting = {.shape = {10}, .shares = {1, 0}, .method = method};
            add_point(run, 10, 0, seconds).setting = {
                .shape = {10}, .strategy = Strategy::dynamic, .chunks = 4, .method = method};
        }
        const Chart rates = describe({&run}, {View::shares, Metric::gflops});
        QCOMPARE(rates.y.title, "Equivalent rate (GFLOP/s)");
        QVERIFY(rates.y.log);
        QVERIFY(legend_of(rates).contains("predicted stepping"));
        const std::vector<Series> chunked = with_role(describe({&run}, {View::chunks}), Role::measured);
        QVERIFY(chunked.at(0).style.marker != chunked.at(1).style.marker);

        // An overlay draws squaring alone, which the model does not describe.
        run.plan.goal = Goal::find;
        QVERIFY(with_role(describe({&run, &run}, {View::shares}), Role::predicted).empty());
    }

    void every_view_of_a_run_without_times_has_finite_axes() {
        Run run = sample_run();
        run.points.erase(run.points.begin(), run.points.end() - 1);
        for (int view = 0; view <= static_cast<int>(View::tradeoff); ++view) {
            for (const Metric metric : {Metric::time, Metric::gflops, Metric::relative}) {
                const Chart chart = describe({&run}, {static_cast<View>(view), metric, Scale::log});
                for (const Range range : {fit_x(chart), fit_y(chart)}) {
                    QVERIFY(std::isfinite(range.low) && std::isfinite(range.high) && range.low < range.high);
                }
            }
        }
        QVERIFY(!describe({}).empty.empty());
    }

    void logarithmic_ticks_are_round_and_few() {
        QCOMPARE(log_ticks({0.9, 25}, 8), (std::vector<double>{1, 2, 5, 10, 20}));
        QCOMPARE(log_ticks({0.5, 2e6}, 4), (std::vector<double>{1, 1e2, 1e4, 1e6}));
        QVERIFY(log_ticks({3, 4}, 8).empty());
    }
};

SPLITPOINT_SUITE(DescribeTest)
#include "describe_test.moc"
