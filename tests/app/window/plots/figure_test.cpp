#include "app/window/plots/layout.hpp"
#include "app/window/plots/page.hpp"
#include "engine/results/charts/describe.hpp"
#include "engine/results/charts/notes.hpp"
#include "engine/results/charts/panels.hpp"
#include "tests/app/window/plots/search_run.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::plots;
using testing::sample_run;
using testing::search_run;

namespace {

Layout on_paper(const Chart& chart, QSize size = {800, 450}) {
    return lay_out(chart, paper_look({}), size, std::nullopt);
}

QStringList labels_of(const std::vector<Tick>& ticks) {
    QStringList labels;
    for (const Tick& tick : ticks) {
        labels << QString::fromStdString(tick.label).trimmed();
    }
    return labels;
}

auto count_of(const Chart& chart, Role role) {
    return std::ranges::count(chart.series, role, &Series::role);
}

} // namespace

/// What a Figure does to a chart, and where the parts go.
class FigureTest : public QObject {
    Q_OBJECT

private slots:
    void a_search_gets_an_axis_that_parts_its_points() {
        const Run search = search_run();
        const Run sweep = sample_run();
        for (const RunList& runs : {RunList{&search}, RunList{&sweep, &search}}) {
            const Chart chart = presented(describe(runs), {});
            const Frame frame = on_paper(chart).frames.at(0);
            double last = frame.area.left() - 30;
            for (const double share : {0.0, 0.98, 0.99, 0.996, 0.999, 1.0}) {
                const QPointF pixel = frame.pixel_of(share, 0.01);
                QVERIFY(pixel.x() > last + 30 && frame.area.contains(pixel));
                QVERIFY(qAbs(frame.value_of(pixel).x() - share) < 1e-9);
                last = pixel.x();
            }
            const QStringList labels = labels_of(frame.x_ticks);
            QVERIFY(labels.contains("0%") && labels.contains("99%") && labels.contains("99.9%"));
            QVERIFY(chart.x.title.ends_with("(stretched axis)"));
        }
        QVERIFY(presented(describe({&search}, {View::heat_map}), {}).x.stretch);
        const Chart shares{.y = presented(describe({&sweep}), {}).x,
                           .series = {{.samples = {{1, 0.5}, {2, 1, Range{0.99, 1}}, {3, 0.998}}}}};
        QVERIFY(presented(shares, {}).y.stretch);
        QVERIFY(!presented(describe({&search}), {.share_axis = ShareAxis::even}).x.stretch);
    }

    void a_search_is_not_flattened_by_its_prediction() {
        Run run = search_run();
        std::erase_if(run.points, [](const Point& point) { return point.id == 0 || point.id > 5; });
        run.studies = {
            {.shape = run.plan.sizes[0], .model = Model{.curve = {{0, 5}, {0.996, 0.01}, {1, 0.011}}}}};
        run.hardware.reset();
        const Chart chart = presented(describe({&run}), {});
        QCOMPARE(count_of(chart, Role::predicted), 1);
        QCOMPARE(chart.y.title, "Time (ms)");
        QVERIFY(fit_x(chart).low > 0.97 && fit_y(chart).high < 0.016);
    }

    void the_stretch_is_at_the_end_where_the_gpu_is() {
        Run run = search_run();
        run.plan.devices = {"cuda:0", "cpu"};
        for (Point& point : run.points) {
            std::ranges::reverse(point.setting.shares);
        }
        QCOMPARE(presented(describe({&run}), {}).x.stretch, (Stretch{0, 1e-3}));
    }

    void another_machines_optimum_stays_in_view() {
        const Run run = search_run();
        Chart chart = describe({&run});
        chart.series.push_back({Role::predicted, {1, Line::none, Marker::ring}, {{0.7, 1}}});
        QVERIFY(!presented(chart, {}).x.stretch);
    }

    void a_fine_sweep_keeps_an_even_axis() {
        Run run = sample_run();
        run.points.clear();
        for (int step = 0; step <= 200; ++step) {
            run.points.push_back(testing::sample_point(step, step / 200.0, 1));
        }
        QVERIFY(!presented(describe({&run}), {}).x.stretch);
    }

    void baselines_keep_their_names_in_a_column() {
        Run run = sample_run();
        for (const Strategy strategy : {Strategy::dynamic, Strategy::plain, Strategy::cublasxt}) {
            run.points.push_back(testing::sample_point(static_cast<int>(run.points.size()), 1, 0.02));
            run.points.back().setting.strategy = strategy;
        }
        const Chart chart = describe({&run});
        const QStringList labels = labels_of(on_paper(chart, {390, 276}).frames.at(0).x_ticks);
        QCOMPARE(labels.last(3), QStringList({"dynamic", "plain", "cublasxt"}));
    }

    void shares_can_be_sixteenths() {
        const Run run = sample_run();
        const Chart chart = presented(describe({&run}), {.sixteenths = true});
        QCOMPARE(labels_of(on_paper(chart, {390, 276}).frames.at(0).x_ticks),
                 QStringList({"0/16", "4/16", "8/16", "12/16", "16/16"}));
    }

    void a_hidden_curve_takes_its_ring_and_prediction_along() {
        const Run search = search_run();
        const Chart one = presented(describe({&search}), {.hidden = {"size 2048"}});
        QCOMPARE(count_of(one, Role::measured), 1);
        QCOMPARE(count_of(one, Role::optimum), 1);
        QVERIFY(fit_y(one).high < 0.3);
        QCOMPARE(on_paper(one).legend.keys.size(), 2);

        const Run sweep = sample_run();
        QVERIFY(presented(describe({&sweep}), {.hidden = {"size 1024"}}).series.empty());
        const Chart bare = presented(describe({&sweep}), {.hidden = {"predicted", "labelled"}});
        QCOMPARE(bare.series.size(), 2);
        QCOMPARE(count_of(bare, Role::measured), 1);
    }

    void an_overlay_hides_by_run_and_by_size() {
        const Run search = search_run();
        const Run sweep = sample_run();
        const Chart both = describe({&sweep, &search});
        QCOMPARE(count_of(presented(both, {.hidden = {"Search"}}), Role::measured), 1);
        QCOMPARE(count_of(presented(both, {.hidden = {"size 1024"}}), Role::measured), 1);
        QCOMPARE(count_of(presented(both, {.hidden = {"size 2048"}}), Role::optimum), 2);
        QCOMPARE(presented(describe({&sweep}, {View::timeline}), {.hidden = {"compute"}}).boxes.size(), 2);
    }

    void of_two_entries_in_one_colour_a_curve_belongs_to_that_with_its_line() {
        const Style band{1, Line::broad, Marker::none};
        const Chart chart{.series = {{.style = band, .samples = {{0, 1}}},
                                     {.style = {1, Line::dotted, Marker::none}, .samples = {{0, 2}}}},
                          .legend = {{"band", band}, {"stem", {1, Line::dotted, Marker::circle}}}};
        QCOMPARE(presented(chart, {.hidden = {"band"}}).series.at(0).style.line, Line::dotted);
        QCOMPARE(presented(chart, {.hidden = {"stem"}}).series.at(0).style.line, Line::broad);
    }

    void ranges_are_in_the_unit_of_the_labels() {
        const Run run = sample_run();
        const Chart chart = describe({&run});
        const Chart part = presented(chart, {.x = {70, 100}});
        QCOMPARE(fit_x(part), (Range{0.7, 1}));
        QVERIFY(fit_y(part).high < 0.02);
        QCOMPARE(fit_y(presented(chart, {.y = {.high = 25}})).high, 0.025);
        VERIFY_REFUSED(presented(chart, {.x = {80, 20}}), "has to rise");
        VERIFY_REFUSED(presented(chart, {.y = {0, 1e300}}), "too wide");
        VERIFY_REFUSED(presented(describe({&run}, {.scale = Scale::log}), {.y = {0, 9}}), "logarithmic");
    }

    void a_shortened_text_shows_no_part_of_a_number() {
        for (int width = 60; width < 200; width += 3) {
            const QString text = wrapped("Error 1234567.5 at most", paper_look({}).font, width, 1);
            QVERIFY2(text.contains("1234567.5") || !text.contains('1'), qPrintable(text));
        }
    }

    void lengths_have_units() {
        QCOMPARE(parse_length("2.54cm", {}, "it"), 96.0);
        QCOMPARE(parse_length(" 3,5 IN", "cm", "it"), 336.0);
        QCOMPARE(parse_length("72", "pt", "it"), 96.0);
        VERIFY_REFUSED(parse_length("8.5", {}, "it"), "8.5cm");
        VERIFY_REFUSED(parse_length("1,200px", {}, "it"), "1,200");
        VERIFY_REFUSED(parse_length("nancm", {}, "it"), "nan");
    }

    void notes_are_lines_among_the_runs_notes() {
        const std::string notes = with_point_note("Point 1: prose\nmore", 2, " cache\ncliff ");
        QCOMPARE(notes, "Point 1: prose\nmore\nPoint #2: cache cliff");
        QCOMPARE(point_notes(with_point_note(notes, 2, "%1")), (std::map<int, std::string>{{2, "%1"}}));
        QCOMPARE(with_point_note(notes, 2, ""), "Point 1: prose\nmore");

        Run run = sample_run();
        run.annotation.notes = notes + "\nPoint #99: of no point";
        const Chart chart = describe({&run});
        const Frame frame = on_paper(chart).frames.at(0);
        QCOMPARE(frame.callouts.size(), 1);
        QCOMPARE(frame.callouts[0].point, frame.pixel_of(0.75, 0.01));
        QVERIFY(frame.area.contains(frame.callouts[0].box));
    }

    void panels_share_axes_and_a_legend() {
        const Run search = search_run();
        Run slow = sample_run();
        slow.points[0] = testing::sample_point(0, 0, 5);
        Chart chart = small_multiples(
            {.title = "All"}, {describe({&search}), describe({}), describe({&slow}), describe({&search})});
        QCOMPARE(chart.y.title, "Time (s)");
        QCOMPARE(std::ranges::count(chart.legend, "size 1024", &LegendEntry::label), 1);
        const Layout shared = on_paper(chart);
        QCOMPARE(shared.frames.size(), 3);
        QCOMPARE(shared.frames[0].view, shared.frames[1].view);
        QCOMPARE(shared.frames[0].area.size(), shared.frames[2].area.size());
        QVERIFY(!shared.frames[0].area.intersects(shared.frames[1].area) && shared.frames[0].view.y.high > 5);
        QCOMPARE(count_of(presented(chart, {.hidden = {"size 1024"}}).panels[2], Role::measured), 1);
        chart.separate_y = true;
        QVERIFY(on_paper(chart).frames[0].view.y.high < 2);
    }

    void a_long_legend_counts_what_it_has_no_room_for() {
        const Run run = sample_run();
        Chart chart = describe({&run});
        for (int entry = 0; entry < 200; ++entry) {
            chart.legend.push_back({"run " + std::to_string(entry), {entry}});
        }
        for (const LegendPlace place : {LegendPlace::right, LegendPlace::top, LegendPlace::inside}) {
            chart.legend_place = place;
            const Layout layout = on_paper(chart);
            QVERIFY(layout.legend.keys.back().label.endsWith(" more") &&
                    layout.shortened.contains("the legend"));
            QVERIFY(QRectF(0, 0, 800, 450).contains(layout.legend.box));
            QVERIFY(layout.frames[0].area.width() > 350 && layout.frames[0].area.height() > 180);
        }
    }
};

SPLITPOINT_SUITE(FigureTest)
#include "figure_test.moc"
