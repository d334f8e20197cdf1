#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/protocol/json_text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/formats/csv.hpp"
#include "engine/results/formats/export.hpp"
#include "tests/db/sample_run.hpp"
#include "tests/support/suite.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <random>

using namespace splitpoint;
using namespace splitpoint::testing;

namespace {

QStringList lines_of(const std::string& text) {
    return QString::fromStdString(text).chopped(1).split('\n');
}

QJsonDocument parsed(const std::string& text) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(text));
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void exports_name_the_best_method_and_what_its_rate_counts() {
        Run run = sample_run();
        run.plan.workload = "small-chain";
        run.points[2].setting.method = Method::squaring;
        QCOMPARE(parsed(formats::run_json(run))["best"][0]["method"].toString(), "squaring");
        QCOMPARE(QString::fromStdString(formats::markdown_table(run)).count("214.7 equiv. |"), 1);
        run.plan.precision = Precision::i8;
        QVERIFY(QString::fromStdString(formats::markdown_table(run)).contains("| Rate (GOP/s) |"));
    }

    void the_csv_has_the_released_columns_and_exact_numbers() {
        const auto lines = lines_of(formats::points_csv(sample_run()));
        QCOMPARE(lines.size(), 6);
        QVERIFY(lines[0].startsWith(
            "run,workload,precision,m,n,k,devices,strategy,share,median_s,ci_low_s,ci_high_s,samples,gflops,"
            "error,"
            "status,name,point,shares,chunks,launch_order,series,memory,threads,cold_s,tile,computes_in,"
            "ended_shares,transfer,uploaded_bytes,downloaded_bytes,minimum_bytes,device_memory_bytes,out_of_"
            "core,"
            "clock_mhz,power_w,energy_j,labels,message,transpose_a,transpose_b,alpha,beta,untrusted,started,"
            "run_status,run_uid,method,block,batch,vectors,chain_steps,expression,extents"));
        QCOMPARE(lines[3],
                 "0,gemm,f64,1024,1024,1024,\"cpu,cuda:0\",static,0.75,0.01,0.009970000000000001,"
                 "0.010029999999999999,7,214.7483648,"
                 "2.5e-16,ok,Größe 1024,2,0.25 0.75,,listed,,pinned,15,0.3,,f64 f64,0.25 0.75,none pinned,"
                 "5000000000,0,0,0,false,,310.5,,pinning-failed,,false,false,1,0,,2026-01-31T09:30:00Z,"
                 "done,0123456789abcdef0123456789abcdef,,,,,,,,false,false,,,false,false,false,,gpubox,,,,,");
        QVERIFY2(lines[5].contains("static,0.25,,,,0,,,failed,"), "a failed point is a gap, never a zero");
    }

    void an_imported_point_claims_nothing_unstated() {
        const Run run{.points = {{.status = PointStatus::imported, .timing = Timing{.median_s = 2}}}};
        const auto point = parsed(formats::run_document(run))["points"][0];
        for (const char* key : {"ci_low_s", "share", "error", "memory", "threads", "alpha"}) {
            QVERIFY2(point[key].isNull(), key);
        }
    }

    void bytes_that_nobody_counted_are_not_zero() {
        const Run run{.points = {{.setting = {.strategy = Strategy::cublasxt}, .work = {{}, {}}}}};
        QVERIFY(parsed(formats::run_document(run))["points"][0]["uploaded_bytes"].isNull());
        const DeviceWork from_csv{.share = 0.5, .transfer = Route::pinned};
        const Run imported{.points = {{.work = {from_csv, from_csv}}}};
        QVERIFY(parsed(formats::run_document(imported))["points"][0]["uploaded_bytes"].isNull());
    }

    void formulas_stay_text() {
        QCOMPARE(formats::csv_text("=1+1"), "'=1+1");
        QCOMPARE(formats::csv_text(" @x"), "' @x");
        QCOMPARE(formats::csv_text("-2,\"b\""), "\"'-2,\"\"b\"\"\"");
        QCOMPARE(formats::csv_text("a;=1"), "\"a;=1\"");
        QCOMPARE(formats::csv_text("it's 1+1"), "it's 1+1");
        auto run = sample_run();
        run.annotation.name = "+SUM(A1)";
        kinds::alpha.set(run.plan, -1.0);
        QVERIFY(lines_of(formats::points_csv(run))[1].contains(",'+SUM(A1),"));
        QVERIFY(lines_of(formats::points_csv(run))[1].contains(",-1,"));
        QVERIFY(lines_of(formats::samples_csv(run))[1].contains(",'+SUM(A1),"));
    }

    void the_formula_guard_comes_off_any_text() {
        std::mt19937 random(3);
        for (int round = 0; round < 2000; ++round) {
            std::string text(random() % 5, ' ');
            std::ranges::generate(text, [&] { return "'=+-@ a"[random() % 7]; });
            QCOMPARE(formats::without_formula_guard(formats::csv_text(text)), text);
        }
    }

    void every_raw_sample_has_a_row() {
        const auto run = sample_run();
        const auto lines = lines_of(formats::samples_csv(run));
        QCOMPARE(
            lines[0],
            "run,workload,precision,m,n,k,devices,strategy,share,point,chunks,launch_order,kind,"
            "sample,seconds,status,name,run_uid,method,block,batch,vectors,chain_steps,expression,extents,"
            "memory,threads,labels,transpose_a,transpose_b,alpha,beta,untrusted,started,run_status,"
            "conjugate_a,conjugate_b,accuracy,rhs,positive_definite,on_right,values_only,device_memory_cap_"
            "bytes,host,asked_method,emulated,declined,"
            "moduli,emulation_by_device");
        QCOMPARE(lines.filter(",sample,").size(), 1 + 28);
        QCOMPARE(lines.filter(",fresh,").size(), 14);
        QVERIFY(lines[2].section(',', 15, 15).toDouble() == run.points[0].samples_s[1]);
    }

    void the_json_export_holds_the_whole_run() {
        const auto text = formats::run_json(sample_run());
        QVERIFY(from_json_text<Run>(text) == sample_run());
        QCOMPARE(parsed(text)["format"].toString(), "splitpoint-run");
        QCOMPARE(parsed(text)["format_version"].toInt(), 1);
    }

    void both_json_documents_have_the_csv_fields_and_the_best() {
        const auto run = sample_run();
        for (const auto& text : {formats::run_json(run), formats::run_document(run)}) {
            const auto document = parsed(text);
            QCOMPARE(document["id"].toInt(-1), 0);
            QCOMPARE(document["status"].toString(), "done");
            QCOMPARE(document["warnings"][0]["code"].toString(), "noise");
            for (const auto& column : lines_of(formats::points_csv(run))[0].split(',')) {
                QVERIFY2(document["points"][4].toObject().contains(column), qPrintable(column));
            }
            QCOMPARE(document["best"][0]["m"].toInt(), 1024);
            QCOMPARE(document["best"][0]["share"].toDouble(), 0.75);
            QCOMPARE(document["best"][0]["median_s"].toDouble(), 0.01);
            QCOMPARE(document["best"][0]["verdict"].toString(), "split");
        }
        QVERIFY(parsed(formats::run_document(run))["points"][2]["timeline"].isUndefined());
        for (const char* key : {"points", "warnings", "best"}) {
            QVERIFY2(parsed(formats::run_document({}))[key].isArray(), key);
        }
    }

    void markdown_marks_the_best_and_escapes_text() {
        auto run = sample_run();
        run.annotation.name = "a|b\n<i>*";
        const auto lines = lines_of(formats::markdown_table(run));
        QCOMPARE(lines[0], R"(Run 0 (a\|b \<i\>\*): gemm, f64 on cpu + cuda:0.)");
        QCOMPARE(lines[5], "| 1024 | 25% |  |  |  |  | failed: out of memory |");
        QCOMPARE(lines[7],
                 "| 1024 | 75% | 10.00 | 9.970 to 10.03 | 214.7 | 2.5e-16 | **best, pinning-failed** |");
        run.annotation.untrusted = "faulty";
        const auto untrusted = QString::fromStdString(formats::markdown_table(run));
        QVERIFY(untrusted.contains("**Untrusted:** faulty") && !untrusted.contains("**best"));
    }

    void markdown_says_what_was_measured() {
        auto run = sample_run();
        run.plan.memory = MemoryMode::resident;
        run.plan.device_memory_bytes = 1 << 30;
        run.warnings.push_back({.code = "unknown-precision"});
        QVERIFY(lines_of(formats::markdown_table(run))[0].endsWith(
            "gemm, precision unknown on cpu + cuda:0, resident memory, devices capped at 1 GiB."));
    }

    void overlapping_spans_get_their_own_trace_tracks() {
        const auto run = sample_run();
        QList<QJsonObject> computes;
        for (const auto event : parsed(formats::chrome_trace(run, run.points[2]))["traceEvents"].toArray()) {
            if (event.toObject()["name"] == "compute") {
                computes.push_back(event.toObject());
            }
        }
        QCOMPARE(computes.size(), 2);
        QCOMPARE(computes[1]["ts"].toDouble(), 4000.0);
        QCOMPARE(computes[1]["dur"].toDouble(), 4000.0);
        QVERIFY(computes[0]["tid"].toInt() != computes[1]["tid"].toInt());
        QVERIFY_THROWS_EXCEPTION(InputError, formats::chrome_trace(run, run.points[0]));
    }

    void the_ending_chooses_the_format() {
        QVERIFY(formats::format_of("a.b/RUN.CSV") == formats::Format::points_csv);
        QVERIFY(formats::format_of("run.json") == formats::Format::json);
        QVERIFY(formats::format_of("run.md") == formats::Format::markdown);
        QVERIFY_THROWS_EXCEPTION(InputError, formats::format_of("run.xlsx"));
    }
};

SPLITPOINT_SUITE(ExportTest)
#include "export_test.moc"
