#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/compare.hpp"
#include "engine/results/overview/arrangement.hpp"
#include "engine/results/overview/labels.hpp"
#include "engine/results/overview/table.hpp"
#include "engine/results/overview/warnings.hpp"
#include "tests/engine/results/overview/made_grid.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::overview;
using namespace splitpoint::testing;

class OverviewTest : public QObject {
    Q_OBJECT

    /// "precision: f64 f32; threads: 1 2"
    static QString factors_in(const std::vector<Run>& runs) {
        QStringList factors;
        for (const Factor& factor : overview_of(list_of(runs)).factors) {
            factors << text_of(factor.key) + ":";
            for (const Level& level : factor.levels) {
                factors.back() += " " + text_of(level.text);
            }
        }
        return factors.join("; ");
    }

    static QString row_of(const tables::Table& table, std::size_t row) {
        QStringList texts;
        for (const tables::Cell& cell : table.rows.at(row).cells) {
            texts << text_of(cell.text);
        }
        return texts.join("|");
    }

    static QString labels_in(const std::vector<Run>& runs) {
        QStringList labels;
        std::ranges::transform(labels_of(list_of(runs)), std::back_inserter(labels), text_of);
        return labels.join("|");
    }

    /// The x axis, the colour, the panels, then what is held and what has marks.
    static QString parts_in(const std::vector<Run>& runs, const Wishes& wishes = {}) {
        const Overview all = overview_of(list_of(runs));
        try {
            const Arrangement parts = arrange(all, wishes);
            const auto key = [&](std::optional<int> factor) {
                return factor ? all.factors[*factor].key : "-";
            };
            std::string text = key(parts.x) + " " + key(parts.colour) + " " + key(parts.panel);
            for (const auto& [factor, level] : parts.only) {
                text += " " + key(factor) + "=" + all.factors[factor].levels[level].text;
            }
            for (const int factor : parts.marks) {
                text += " +" + key(factor);
            }
            return text_of(text);
        } catch (const InputError& error) {
            return error.what();
        }
    }

private slots:
    void a_native_run_beside_an_emulated_one_is_labelled_by_its_method() {
        std::vector<Run> runs{grid_run(Precision::f32, MemoryMode::pinned, 1),
                              grid_run(Precision::f64, MemoryMode::pinned, 1)};
        runs[1].plan.methods = {Method::native, Method::emulated};
        runs[1].plan.options["accuracy"] = Scalar(1e-8);
        runs[1].hardware = some_hardware();
        runs[1].hardware->devices[0].kernel += ", int8 on AMX";
        QCOMPARE(std::ranges::count(overview_of(list_of(runs)).factors, "blas", &Factor::key), 0);
        QCOMPARE(text_of(joined(differences_of(list_of(runs)), "|")),
                 "f32, native|f64, native and emulated, accuracy 1e-08");
    }

    void what_varies_is_found_and_the_rest_is_shared() {
        const std::vector<Run> runs = made_grid();
        QCOMPARE(factors_in(runs),
                 "precision: f64 f32; memory: pinned pageable; threads: 1 2 8; size: 1024 2048");
        QCOMPARE(text_of(caption_of(overview_of(list_of(runs)))),
                 "12 runs, by precision, memory, threads and size. In common: gemm, cpu + cuda:0, H100.");
    }

    void slices_caps_options_and_machines_vary_too() {
        std::vector<Run> runs = made_slices();
        QCOMPARE(factors_in(runs), "slice: 2 8 32 whole; size: 1024 2048");
        runs = {runs[0], runs[0], runs[0]};
        runs[0].plan.device_memory_bytes = std::int64_t{1} << 30;
        runs[1].plan.device_memory_bytes = std::int64_t{256} << 20;
        runs[1].plan.options["transpose_a"] = true;
        runs[2].plan.devices = {"cpu", "opencl:0"};
        runs[2].hardware = Hardware{.host = "laptop"};
        QCOMPARE(factors_in(runs), "devices: cpu,cuda:0 cpu,opencl:0; device-memory: 256MiB 1GiB all; "
                                   "transpose-a: false true; host: bench laptop; size: 1024 2048");
    }

    void equal_configurations_are_repeats() {
        const std::vector<Run> grid = made_grid();
        QCOMPARE(factors_in({grid[0], grid[1], grid[0]}), "threads: 1 2; size: 1024 2048; repeat: 1 2");
    }

    void each_configuration_has_a_row_with_its_best_share_and_verdict() {
        std::vector<Run> runs = made_grid();
        runs[1].annotation.untrusted = "crowded";
        runs[3].points.clear();
        runs[3].status = RunStatus::failed;
        const tables::Table table = configurations_table(overview_of(list_of(runs)));
        QCOMPARE(table.rows.size(), 24);
        QCOMPARE(row_of(table, 0), "1|f64|pinned|1|1024|100%|GPU alone|1.00 s|±0.8%|2.15 GFLOP/s|");
        QCOMPARE(row_of(table, 2), "2|f64|pinned|2|1024||untrusted||||");
        QCOMPARE(row_of(table, 5), "3|f64|pinned|8|2048|50%|split, 2.0x faster|4.00 s|±0.8%|4.29 GFLOP/s|");
        QCOMPARE(row_of(table, 6), "4|f64|pageable|1|1024||no result||||failed");
        QVERIFY(row_of(configurations_table(overview_of(list_of(runs)), 3), 0)
                    .startsWith("1|f64, pinned, 1 thread, size 1024|100%|"));
    }

    void labels_say_what_differs_among_namesakes() {
        const std::vector<Run> grid = made_grid();
        QCOMPARE(labels_in({grid[0], grid[11]}), "f64, pinned, 1 thread|f32, pageable, 8 threads");
        QCOMPARE(labels_in({grid[0], grid[0]}), "First look|First look");
        QCOMPARE(labels_in(made_slices()), "whole device|slice of 2|slice of 32|slice of 8");
        std::vector<Run> runs{grid[0], grid[1], grid[2]};
        runs[2].annotation.name = "new\tdriver";
        QCOMPARE(labels_in(runs), "First look, 1 thread|First look, 2 threads|new driver");
    }

    void hardware_is_named_only_where_the_settings_do_not_tell() {
        const std::vector<Run> grid = made_grid();
        std::vector<Run> runs{grid[0], grid[1]};
        Hardware updated = some_hardware();
        updated.devices[1].driver = "580";
        runs[1].hardware = updated;
        QCOMPARE(labels_in(runs), "1 thread|2 threads");
        runs[1].plan.threads = 1;
        QCOMPARE(labels_in(runs), "driver 550|driver 580");
    }

    void a_difference_within_a_grid_is_no_warning() {
        std::vector<Run> runs = made_grid();
        const analysis::Comparison within = analysis::compare(runs[0], runs[11]);
        QVERIFY(within.warnings.empty() && warnings_of(list_of(runs)).empty());
        QCOMPARE(within.differences.size(), 3);
        runs[11].annotation.tags = {"grid-2"};
        QCOMPARE(analysis::compare(runs[0], runs[11]).warnings.size(), 2);
    }

    void the_runs_own_warnings_are_gathered() {
        std::vector<Run> runs = made_grid();
        runs[1].warnings = runs[4].warnings = {{"noise", "Times vary."}};
        QCOMPARE(text_of(warnings_of(list_of(runs)).at(0).message), "Runs 2 and 5. In run 2: Times vary.");
    }

    void factors_take_the_parts_that_suit_them() {
        const std::vector<Run> grid = made_grid();
        QCOMPARE(parts_in(grid), "threads precision memory size=2048");
        QCOMPARE(parts_in(made_slices()), "slice size -");
        QCOMPARE(parts_in({grid[0], grid[6]}), "size precision -");
        QCOMPARE(parts_in({grid[0], grid[9]}), "size precision - +memory");
    }

    void any_factor_can_take_any_part() {
        const std::vector<Run> grid = made_grid();
        QCOMPARE(parts_in(grid, {"memory", "threads", "size"}), "memory threads size +precision");
        QCOMPARE(parts_in(grid, {.panel = "none", .only = {{"precision", "f32"}, {"size", "every"}}}),
                 "threads memory - precision=f32 +size");
        QCOMPARE(parts_in(grid, {"host"}),
                 "these runs do not differ in 'host'; choose from precision, memory, threads, size");
        QCOMPARE(parts_in(grid, {.only = {{"threads", "3"}}}),
                 "none of these runs has the threads '3'; choose from 1, 2, 8");
        QVERIFY(parts_in(grid, {"size", "size"}).contains("only one of"));
    }

    void wishes_that_another_selection_cannot_meet_are_dropped() {
        const std::vector<Run> runs = made_slices();
        const Wishes wishes{"threads", "size", "slice", {{"size", "512"}, {"memory", "pinned"}}};
        QVERIFY(possible_wishes(overview_of(list_of(runs)), wishes) == Wishes{.colour = "size"});
    }

    void probes_are_refused() {
        const Run probes{.plan = {.goal = Goal::probe}};
        QVERIFY_THROWS_EXCEPTION(InputError, overview_of({&probes}));
    }
};

SPLITPOINT_SUITE(OverviewTest)
#include "overview_test.moc"
