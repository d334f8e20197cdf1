#include "engine/core/grid/grid_text.hpp"
#include "engine/core/grid/lists.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/protocol/plan_file.hpp"
#include "engine/core/text/text.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;

class GridTest : public QObject {
    Q_OBJECT

    static Grid grid_with(std::initializer_list<std::pair<const char*, const char*>> options) {
        Grid grid{{.sizes = {{64, 64, 64}}}};
        for (const auto& [key, text] : options) {
            set_option(grid, key, text);
        }
        return grid;
    }

private slots:
    void lists_are_read_and_spelled_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("spelled");
        const auto row = [](const char* key, const char* text, const char* values, const char* spelled) {
            QTest::newRow(text) << key << values << spelled;
        };
        row("precision", "F32, f64,f32,", "f32|f64", "f32,f64");
        row("threads", "0,1:4,8,2:16:7", "0|1|2|3|4|8|9|16", "0,1:4,8,9,16");
        row("device_memory", "0,1024MiB,1GiB,4G", "0|1GiB|4GiB", "0,1GiB,4GiB");
        row("devices", "cpu,cuda:0/8", "cpu,cuda:0/8", "cpu,cuda:0/8");
        row("devices", "cpu, cuda:0/8,16:32:16; cpu,cuda:0",
            "cpu,cuda:0/8|cpu,cuda:0/16|cpu,cuda:0/32|cpu,cuda:0", "cpu,cuda:0/8,16,32;cpu,cuda:0");
        row("devices", "cuda:0/2,4,cuda:0/8,16",
            "cuda:0/2,cuda:0/8|cuda:0/2,cuda:0/16|cuda:0/4,cuda:0/8|cuda:0/4,cuda:0/16",
            "cuda:0/2,cuda:0/8,16;cuda:0/4,cuda:0/8,16");
    }

    void lists_are_read_and_spelled() {
        QFETCH(QString, key);
        QFETCH(QString, values);
        QFETCH(QString, spelled);
        const auto read = parse_values(key.toStdString(), QTest::currentDataTag());
        QCOMPARE(QString::fromStdString(joined(read, "|")), values);
        QCOMPARE(QString::fromStdString(spell_values(key.toStdString(), read)), spelled);
        QCOMPARE(parse_values(key.toStdString(), spelled.toStdString()), read);
    }

    void faulty_lists_name_their_cause() {
        VERIFY_REFUSED(parse_values("precision", "f32,f63"), "unknown precision 'f63'");
        VERIFY_REFUSED(parse_values("precision", ","), "unknown precision");
        VERIFY_REFUSED(parse_values("threads", "1-16"), "such as 1:16");
        VERIFY_REFUSED(parse_values("threads", "1 to 16"), "such as 1:16");
        VERIFY_REFUSED(parse_values("threads", "16:1"), "from 16 to 4096");
        VERIFY_REFUSED(parse_values("threads", "1:4:0"), "step");
        VERIFY_REFUSED(parse_values("threads", "2,-1"), "threads must be");
        VERIFY_REFUSED(parse_values("devices", "cpu,cuda:0,8"), "unknown device '8'");
        VERIFY_REFUSED(parse_values("devices", "cuda:0/8,0"), "needs a whole number");
    }

    void there_is_a_run_for_each_combination() {
        const Grid grid = grid_with({{"threads", "1:3"}, {"memory", "pageable"}, {"precision", "f32,f64"}});
        std::vector<std::string> labels;
        std::ranges::transform(combinations(grid), std::back_inserter(labels), format_combination);
        QCOMPARE(joined(labels, "; "), "f32, 1 thread; f32, 2 threads; f32, 3 threads; "
                                       "f64, 1 thread; f64, 2 threads; f64, 3 threads");
        const Plan expected{.sizes = {{64, 64, 64}}, .memory = MemoryMode::pageable, .threads = 2};
        QVERIFY(plan_with(grid.plan, combinations(grid)[4]) == expected);
        QVERIFY(plan_with(grid.plan, combinations(grid)[0]) == grid.plan);
    }

    void a_precision_that_cannot_be_emulated_runs_natively_where_that_is_allowed() {
        const auto asking = [](const char* precisions, const char* methods) {
            return grid_with({{"precision", precisions}, {"methods", methods}, {"accuracy", "1e-8"}});
        };
        const Grid grid = asking("f32,f64", "native,emulated");
        validate(grid);
        QVERIFY(plan_with(grid.plan, combinations(grid)[0]) == grid_with({{"precision", "f32"}}).plan);
        QVERIFY(plan_with(grid.plan, combinations(grid)[1]) == asking("f64", "native,emulated").plan);
        VERIFY_REFUSED(validate(asking("f32,f64", "emulated")), "with f32: the method emulated needs");
        VERIFY_REFUSED(validate(asking("f32,c64", "native,emulated")), "needs the precision f64 or c128");
        VERIFY_REFUSED(grid_with({{"accuracy", "1e-8,1e-6"}}), "one number such as 1e-8, not");
    }

    void a_combination_reads_as_words() {
        QCOMPARE(format_combination({{"devices", "cpu,cuda:0/8"}, {"device_memory", "0"}, {"threads", "0"}}),
                 "cpu + cuda:0/8, no cap, automatic threads");
        QCOMPARE(format_combination({{"device_memory", "4GiB"}}), "cap 4GiB");
    }

    void one_value_replaces_a_list() {
        const Grid grid = grid_with({{"threads", "1:3"}, {"threads", "4,4"}});
        QVERIFY(grid.axes.empty());
        QCOMPARE(grid.plan.threads, 4);
        QCOMPARE(grid_text(grid), plan_text(grid.plan));
        QCOMPARE(command_line(grid), command_line(grid.plan));
        VERIFY_REFUSED(only_plan(grid_with({{"device_memory", "0,1G"}}), "batch"),
                       "one value for --device-memory");
    }

    void the_limits_hold_to_the_run() {
        QCOMPARE(combinations(grid_with({{"threads", "1:500"}, {"precision", "f32,f64"}})).size(), 1000U);
        VERIFY_REFUSED(validate(grid_with({{"threads", "1:501"}, {"precision", "f32,f64"}})),
                       "2 x 501 = 1002 runs");
        VERIFY_REFUSED(grid_with({{"threads", "1:4096"}}), "limit is 1000 runs");
        VERIFY_REFUSED(grid_with({{"devices", "cuda:0/1:999,cuda:1/1:999,cuda:2/1:999"}}),
                       "limit is 1000 runs");
        VERIFY_REFUSED(validate(grid_with({{"threads", "1:1000"}, {"sizes", "1:100"}})), "1000000 points");
    }

    void a_fault_names_its_combination_unless_all_have_it() {
        VERIFY_REFUSED(validate(grid_with({{"precision", "f32,int8"}, {"threads", "1,2"}})),
                       "with int8, 1 thread: gemm has no precision int8");
        const QString common = testing::refusal_of([] {
            validate(grid_with({{"precision", "f32,f64"}, {"budget", "0"}}));
        });
        QVERIFY2(common.startsWith("the time budget"), qPrintable(common));
    }

    void plan_files_hold_lists() {
        const Grid grid = grid_with({{"devices", "cpu,cuda:0/8,16;cpu"},
                                     {"precision", "f64,f32"},
                                     {"threads", "1:4"},
                                     {"memory", "pageable"}});
        QVERIFY(
            parse_grid(R"({"sizes": 64, "devices": [["cpu", "cuda:0/8", 16], ["cpu"]], "memory": ["pageable"],
                               "precision": ["f64", "f32"], "threads": [1, "2:4"], "device_memory": null})") ==
            grid);
        QVERIFY(parse_grid(grid_text(grid)) == grid);
        QCOMPARE(command_line(grid), "splitpoint-cli run --sizes 64 --memory pageable "
                                     "--devices 'cpu,cuda:0/8,16;cpu' --precision f64,f32 --threads 1:4");
        VERIFY_REFUSED(parse_grid(R"({"threads": [[1, 2]]})"), "in \"threads\": expected text");
        VERIFY_REFUSED(parse_grid("[1]"), "a plan is a JSON object");
        const char* plain =
            R"({"devices": ["cpu", "cuda:0"], "threads": 0, "device_memory": 65536, "sizes": [8]})";
        QVERIFY(parse_grid(plain) == Grid{parse_plan(plain)});
        QVERIFY(parse_grid(R"({"devices": []})") == Grid());
    }
};

SPLITPOINT_SUITE(GridTest)
#include "grid_test.moc"
