#include "tests/app/cli/terminal.hpp"
#include "tests/support/suite.hpp"

#include <QCoreApplication>
#include <QStandardPaths>

using splitpoint::testing::Reply;
using splitpoint::testing::Terminal;

/// `profile`, and what other commands do with its runs. The mock library's calls take known times.
class ProfileTest : public QObject {
    Q_OBJECT

    static QString mock(const QString& part) {
        return QString(R"( -- "%1/test-exec-program" %2)").arg(QCoreApplication::applicationDirPath(), part);
    }

    /// "dgemm 1, dgesv 2", in the order of the names.
    static QString counts_in(const Reply& reply) {
        QStringList counts;
        for (const auto& each : reply.json()["routines"].toArray()) {
            const QJsonObject routine = each.toObject();
            counts << QString("%1 %2").arg(routine["name"].toString()).arg(routine["count"].toInt());
        }
        counts.sort();
        return counts.join(", ");
    }

    static double seconds_in(const Reply& reply) {
        double seconds = 0;
        for (const auto& routine : reply.json()["routines"].toArray()) {
            seconds += routine.toObject()["seconds"].toDouble();
        }
        return seconds;
    }

private slots:
    void no_nested_call_is_counted_twice_even_on_the_librarys_own_threads() {
        EXPECT_EXIT(0, reply, Terminal().type("profile --json" + mock("nested")));
        QCOMPARE(counts_in(reply), "dgemm 1, dgesv 1");
        QVERIFY(seconds_in(reply) >= 0.03 && seconds_in(reply) <= reply.json()["wall_s"].toDouble());
        QStringList inner;
        for (const auto& each : reply.json()["profile"]["calls"].toArray()) {
            if (const QJsonObject calls = each.toObject(); !calls["within"].toString().isEmpty()) {
                inner << QString("%1 %2 in %3")
                             .arg(calls["name"].toString())
                             .arg(calls["count"].toInt())
                             .arg(calls["within"].toString());
            }
        }
        inner.sort();
        QCOMPARE(inner, QStringList({"dgemm 4 in dgetrf", "dgetrf 4 in dgesv"}));
    }

    void the_programs_own_threads_all_count_and_their_overlap_does_not() {
        EXPECT_EXIT(0, reply, Terminal().type("profile --json" + mock("threads")));
        QCOMPARE(counts_in(reply), "dgesv 4");
        const double busy_s = reply.json()["busy_s"].toDouble();
        QVERIFY(seconds_in(reply) >= 0.08 && busy_s >= 0.02 && busy_s <= reply.json()["wall_s"].toDouble());
    }

    void mkls_names_are_seen_and_a_namesake_or_a_workspace_query_is_not() {
        const Terminal terminal;
        EXPECT_EXIT(0, reply, terminal.type("profile --json" + mock("names")));
        QCOMPARE(counts_in(reply), "dpotrf 3, zheevr 2");
        const QString table = terminal.type("export last -o -").out;
        for (const char* row : {"\n1,dpotrf,,f64,96,0,0,false,2,", "\n1,dpotrf,,f64,7,0,0,false,1,",
                                "\n1,zheevr,,c128,96,0,0,true,1,", "\n1,zheevr,,c128,96,0,0,false,1,"}) {
            QVERIFY2(table.contains(row), qPrintable(table));
        }
    }

    void a_call_that_is_left_by_longjmp_hides_no_later_one() {
        EXPECT_EXIT(0, reply, Terminal().type("profile --json" + mock("jump")));
        QCOMPARE(counts_in(reply), "dgemm 1, dpotrf 1");
    }

    void children_are_covered_and_the_program_keeps_its_output_and_status() {
        const Terminal terminal;
        const QByteArray call = mock("products").mid(4).toUtf8();
        terminal.write("both.sh", call + "\n" + call + "\necho done; exit 3");
        EXPECT_EXIT(3, reply, terminal.type("profile -- sh both.sh"));
        QCOMPARE(reply.out, "done\n");
        QVERIFY2(reply.err.contains("status 3") && reply.err.contains("Stored as run 1"),
                 qPrintable(reply.err));
        EXPECT_EXIT(0, shown, terminal.type("show 1 --json"));
        QCOMPARE(counts_in(shown), "dgemm 6");
        QCOMPARE(shown.json()["status"].toString(), "failed");
    }

    void a_profile_is_shown_listed_exported_and_imported_but_never_run() {
        const Terminal terminal;
        terminal.write("it's.sh", "echo >>marks\n" + mock("nested").mid(4).toUtf8());
        EXPECT_EXIT(0, made, terminal.type("profile --json -- sh it's.sh"));
        const QString shown = terminal.type("show 1").out;
        QVERIFY2(shown.contains(R"(sh 'it'\''s.sh')") && shown.contains("96x2") && !shown.contains("run --"),
                 qPrintable(shown));
        QVERIFY(terminal.type("list --workload program").out.contains("s.sh"));
        QVERIFY(terminal.type("export 1 -o - --format markdown").out.contains("| dgesv"));
        EXPECT_EXIT(0, exported, terminal.type("export 1 -o profile.json"));
        for (const auto& [file, database] : {std::pair{"profile.json", "one.db"}, {"one.db", "two.db"}}) {
            EXPECT_EXIT(0, imported, terminal.type(QString("import --db %1 %2").arg(database, file)));
            EXPECT_EXIT(0, copy, terminal.type(QString("show --db %1 1 --json").arg(database)));
            QCOMPARE(copy.json()["profile"], made.json()["profile"]);
            QCOMPARE(copy.json()["source"].toString(), "profile.json");
        }
        for (const QString command : {"rerun 1", "resume 1", "refine 1", "export 1 --format samples -o -"}) {
            EXPECT_EXIT(2, refused, terminal.type(command + " --db one.db"));
        }
        QCOMPARE(terminal.read("marks"), "\n");
        EXPECT_EXIT(0, table, terminal.type("export 1 -o profile.csv"));
        EXPECT_EXIT(2, lossy, terminal.type("import profile.csv"));
        QVERIFY2(lossy.err.contains("as JSON"), qPrintable(lossy.err));
        terminal.write("bad.json",
                       terminal.read("profile.json").replace("\"count\": 1", "\"count\": -1").toUtf8());
        EXPECT_EXIT(2, damaged, terminal.type("import bad.json"));
        QVERIFY2(damaged.err.contains("out of range"), qPrintable(damaged.err));
    }

    void cards_are_predicted_and_exec_is_shown_against_the_profile() {
        const Terminal terminal;
        EXPECT_EXIT(0, made, terminal.type("profile" + mock("products")));
        EXPECT_EXIT(0, predicted, terminal.type("whatif 1 --json --card V100,4090"));
        QCOMPARE(predicted.json()["prediction"]["cards"].toArray().size(), 2);
        QCOMPARE(predicted.json()["prediction"]["cards"][0]["routines"][0]["offloaded"].toInt(), 3);
        EXPECT_EXIT(2, knob, terminal.type("whatif 1 --sizes 64"));
        EXPECT_EXIT(0, again, terminal.type("exec --json --against 1" + mock("nested")));
        QCOMPARE(again.json()["before"]["routines"][0]["count"].toInt(), 3);
        for (const char* text : {"dgesv: 1 call, none through Splitpoint", "no policy offloads anything",
                                 "No call went through Splitpoint"}) {
            QVERIFY2(again.err.contains(text), qPrintable(again.err));
        }
    }

    void tune_measures_the_programs_shape_and_writes_the_policy() {
        const Terminal terminal;
        const QJsonArray devices = terminal.type("devices --json").json()["devices"].toArray();
        if (devices.size() < 2) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
        EXPECT_EXIT(0, made, terminal.type("profile" + mock("products")));
        EXPECT_EXIT(0, tuned,
                    terminal.type("tune 1 --json --time 200 -o policy.json --devices cpu," +
                                  devices[1]["id"].toString()));
        QCOMPARE(tuned.json()["policy"]["rules"].toArray().size(), 1);
        QCOMPARE(tuned.json()["policy"]["rules"][0]["size"].toString(), "96");
        QCOMPARE(tuned.json()["prediction"]["here"]["wants_tuning"], false);
        QVERIFY(terminal.read("policy.json").contains("splitpoint-policy"));
        EXPECT_EXIT(2, other, terminal.type("tune 2"));
        QVERIFY2(other.err.contains("holds no profile"), qPrintable(other.err));
        EXPECT_EXIT(0, idle, terminal.type("profile -- true"));
        QVERIFY(terminal.type("tune last").out.startsWith("There is nothing to tune"));
    }

    void tune_without_a_profile_says_what_it_left_out() {
        const Terminal terminal;
        const QJsonArray devices = terminal.type("devices --json").json()["devices"].toArray();
        if (devices.size() < 2) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
        const QString there = " --devices cpu," + devices[1]["id"].toString();
        QVERIFY(terminal.type("policy" + there).err.contains("`splitpoint-cli tune" + there + "`"));
        EXPECT_EXIT(0, run, terminal.type("run --sizes 64 --steps 1 --samples 3 --memory pageable" + there));
        // Too brief for much, however fast the machine is.
        EXPECT_EXIT(0, tuned, terminal.type("tune --json --time 1" + there));
        QVERIFY(tuned.json()["id"].isNull() && tuned.json()["ran_out_of_time"].toBool());
        QVERIFY(tuned.json()["unmeasured"].toArray().size() > 9);
        QVERIFY(tuned.json()["sentence"].toString().endsWith("Tuning again goes on with those."));
        QCOMPARE(tuned.json()["policy"]["rules"][0]["size"].toString(), "64");
    }

    void julia_is_seen_without_a_change_to_its_script() {
        if (QStandardPaths::findExecutable("julia").isEmpty()) {
            QSKIP("Julia is not installed");
        }
        const Terminal terminal;
        terminal.write("script.jl", "using LinearAlgebra; a = rand(50, 50) + 50I; b = a * a\n"
                                    "println(lu(a) \\ b ≈ a, ARGS)");
        terminal.write("start.sh", "julia script.jl word");
        EXPECT_EXIT(0, reply, terminal.type("profile --json -- sh start.sh"));
        QCOMPARE(counts_in(reply), "dgemm 1, dgetrf 1, dgetrs 1");
        QVERIFY2(reply.err.contains("true[\"word\"]"), qPrintable(reply.err));
    }
};

SPLITPOINT_SUITE(ProfileTest)
#include "profile_test.moc"
