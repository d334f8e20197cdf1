#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/workloads/contraction.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/plan/workloads/small_batch.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/results/formats/export.hpp"
#include "engine/results/import/import.hpp"
#include "tests/engine/results/analysis/made_emulation.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::importing;
using namespace splitpoint::testing;

class ExportsTest : public QObject {
    Q_OBJECT

    static Run measured_run() {
        Run run = sweep_run({0.3, 0.1, 0.2, 0.4});
        run.uid = "0f3a";
        run.started = "2026-01-31T09:30:00Z";
        run.annotation = {.name = "=cmd, \"new\" driver", .tags = {"lab"}, .untrusted = "two\nlines"};
        run.hardware = some_hardware();
        run.points[1].fresh_samples_s = samples_around(0.1);
        run.points[1].work = {{.share = 0.7},
                              {.share = 0.3, .transfer = Route::pinned, .uploaded_bytes = 99}};
        run.points[2] = {
            .id = 2, .setting = run.points[2].setting, .status = PointStatus::wrong, .message = "bad"};
        add_point(run, {.shape = {8, 16, 32}, .strategy = Strategy::dynamic, .chunks = 4}, samples_around(1))
            .work = {{.share = 0.25}, {.share = 0.75}};
        return run;
    }

    static Run reread(const std::string& text) { return read_runs({"export", text}).at(0); }

    static QString problem_of(const QString& text) {
        const Problem problem = preview({"export", text.toStdString()}).problem.value_or(Problem{});
        return QString("%1: %2").arg(problem.line).arg(text_of(problem.message));
    }

private slots:
    void a_csv_brings_back_the_settings_of_every_workload() {
        for (const WorkloadKind& kind : workload_kinds()) {
            Run run{.uid = "0f3a", .plan = {.workload = kind.name, .devices = {"cpu", "cuda:0"}}};
            run.plan.sizes = {cube_of(8)};
            kinds::batch.set(run.plan, takes_option(kind, "batch") ? 7 : kinds::batch.of(run.plan));
            kinds::extents.set(run.plan, takes_option(kind, "extents") ? "b=2,k=3" : "");
            run.plan = fitted(run.plan);
            Setting setting = variants_for(run.plan, run.plan.sizes[0]).front();
            setting.shares = {0.25, 0.75};
            add_point(run, setting, samples_around(1));
            const Run back = reread(formats::points_csv(run));
            QVERIFY2(back.points.at(0).setting == setting, kind.name.c_str());
            QCOMPARE(flops_of(back.plan, setting.shape), flops_of(run.plan, setting.shape));
        }
    }

    void every_export_says_what_ran_and_brings_back_what_was_asked() {
        Run run = run_with_both_methods(1e-8);
        add_method(run, 64, Method::emulated, {3, 2, 1}, {0.7, 0.1, 9});
        add_method(run, 128, Method::emulated, {3, 2}, {0, 1, 0});
        add_method(run, 128, Method::native, {3, 2});
        add_point(run, {.shape = cube_of(128), .strategy = Strategy::cublas_emulated, .shares = {0, 1}},
                  samples_around(1));
        const QStringList lines = text_of(formats::points_csv(run)).split('\n');
        QStringList methods;
        for (const QString& line : lines.mid(1, std::ssize(run.points))) {
            // The list of devices holds a comma.
            methods << line.split(',')[lines[0].split(',').indexOf("method") + 1];
        }
        QCOMPARE(methods.join(' '), "emulated emulated emulated emulated native native native emulated");
        for (const auto write : {formats::points_csv, formats::samples_csv, formats::run_json}) {
            const Run back = reread(write(run));
            QVERIFY(back.plan.methods == run.plan.methods && back.plan.options == run.plan.options);
            for (std::size_t index = 0; index < run.points.size(); ++index) {
                const Point& point = back.points.at(index);
                QVERIFY(point.setting == run.points[index].setting);
                QVERIFY(emulated_in(point) == emulated_in(run.points[index]));
                QCOMPARE(method_that_ran(point), method_that_ran(run.points[index]));
            }
        }
        QVERIFY(problem_of(lines.join('\n').replace("0.7:0.1:9", "0.7:9")).contains("'0.7:9' is neither"));
        QVERIFY(problem_of(lines.join('\n').replace("0.7:0.1:9", "0.7:0.7:9")).contains("out of range"));
    }

    void raw_samples_stay_untrusted_and_resident() {
        Run run = measured_run();
        run.plan.memory = MemoryMode::resident;
        const Run back = reread(formats::samples_csv(run));
        QCOMPARE(back.plan.memory, MemoryMode::resident);
        QVERIFY(back.annotation.untrusted == run.annotation.untrusted);
    }

    void json_brings_a_run_back_whole() {
        Run run = measured_run();
        const Run back = reread("\xef\xbb\xbf" + formats::run_json(run));
        run.source = "export";
        QVERIFY(back == run);
    }

    void a_run_that_was_still_going_is_interrupted() {
        Run run = measured_run();
        run.status = RunStatus::running;
        QCOMPARE(reread(formats::run_json(run)).status, RunStatus::interrupted);
    }

    void csv_brings_the_points_back_under_the_same_uid() {
        Run run = measured_run();
        const Run back = reread(formats::points_csv(run));
        for (Point& point : run.points) {
            point.samples_s.clear();
            point.fresh_samples_s.clear();
        }
        QVERIFY(back.points == run.points);
        QCOMPARE(back.uid, run.uid);
        QCOMPARE(back.annotation.name, run.annotation.name);
        QVERIFY(back.annotation.untrusted == run.annotation.untrusted);
        QVERIFY(back.plan.devices == run.plan.devices);
    }

    void csv_of_samples_gives_the_same_timings() {
        const Run run = measured_run();
        const Run back = reread(formats::samples_csv(run));
        QCOMPARE(back.uid, run.uid);
        QVERIFY(back.points.at(1).timing == run.points[1].timing);
        QVERIFY(back.points.at(1).fresh_samples_s == run.points[1].fresh_samples_s);
    }

    void our_markdown_table_reads_as_anyone_s() {
        const Run back = reread(formats::markdown_table(sweep_run({0.3, 0.1, 0.2})));
        QVERIFY(share_of(back.points.at(1)) == 0.5);
        QCOMPARE(back.points.at(1).timing.value_or(Timing{}).median_s, 0.1);
    }

    void a_column_added_to_our_csv_is_listed() {
        const Run back =
            reread("run,precision,m,n,k,strategy,share,median_s,status,colour\n3,f32,8,8,8,static,0,1,ok,4");
        QCOMPARE(back.warnings.at(0).message.c_str(), "Left out 1 column: 'colour'.");
    }

    void joined_files_give_a_run_each() {
        Run other = measured_run();
        other.uid = "77";
        QCOMPARE(read_runs({"both", formats::points_csv(measured_run()) + formats::points_csv(other)}).size(),
                 2U);
    }

    void a_spreadsheet_may_keep_only_the_main_columns() {
        const Run back =
            reread("RUN;precision;m;n;k;devices;strategy;share;median_s;ci_low_s;ci_high_s;status\r\n"
                   "3;F32;8;8;8;cpu,cuda:0;static;0,25;1,5E-03;0,001;0,002;OK\r\n");
        QVERIFY(back.points.at(0).setting.shares == (std::vector{0.75, 0.25}));
        QCOMPARE(back.points.at(0).timing.value_or(Timing{}).median_s, 0.0015);
        QCOMPARE(back.plan.precision, Precision::f32);
        QVERIFY(!back.uid.empty());
    }

    void an_imported_table_survives_our_exports() {
        const Run table = reread("ratio,8\n0,1 s\n1/3,\n1,2 s");
        QVERIFY(reread(formats::run_json(table)) == table);
        QVERIFY(reread(formats::points_csv(table)).points == table.points);
    }

    void sizes_may_have_fewer_dimensions() {
        Run run = sweep_run({0.3, 0.1});
        run.plan.workload = "lu";
        for (Point& point : run.points) {
            point.setting.shape = {512, 0, 0};
            point.setting.method = Method::cpu_panels;
            point.setting.block = 128;
        }
        for (const std::string& text :
             {formats::run_json(run), formats::points_csv(run), formats::samples_csv(run)}) {
            QVERIFY(reread(text).points.at(1).setting == run.points[1].setting);
        }
        run.plan.workload = "gemm";
        QVERIFY(problem_of(text_of(formats::points_csv(run))).contains("its sizes"));
    }

    void damaged_exports_are_refused() {
        const QString json = text_of(formats::run_json(measured_run()));
        QVERIFY(problem_of(json.left(json.size() / 2)).contains("line"));
        QVERIFY(problem_of(R"({"format": "splitpoint-run", "format_version": 2})").contains("newer"));
        QVERIFY(problem_of(R"({"sizes": [1024]})").contains("plan"));
        Run run = measured_run();
        run.points[1].id = 0;
        QVERIFY(problem_of(text_of(formats::run_json(run))).contains("the id of another"));
        run = sweep_run({1, 2});
        run.points[1].timing = Timing{.median_s = -1};
        QVERIFY(problem_of(text_of(formats::points_csv(run))).startsWith("3: the point is damaged"));
    }
};

SPLITPOINT_SUITE(ExportsTest)
#include "exports_test.moc"
