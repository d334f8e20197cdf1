#include "tests/app/services/exec/installation.hpp"
#include "tests/support/suite.hpp"

using splitpoint::testing::Reply;
using splitpoint::testing::Terminal;

/// Real programs, with real devices behind them.
class ProgramsTest : public QObject {
    Q_OBJECT

    const QString bin_ = QCoreApplication::applicationDirPath();
    QString python_;
    QString accelerator_;

    /// Empty without NumPy.
    static QString numpy_file(const QString& python, const QProcessEnvironment& environment = {}) {
        QProcess process;
        process.setProcessEnvironment(environment.isEmpty() ? QProcessEnvironment::systemEnvironment()
                                                            : environment);
        process.start(python, {"-c", "import numpy; print(numpy.__file__)"});
        return Terminal::finish(process).out;
    }

    QString script(const QString& python, const QString& part) const {
        return QString(R"( -- %1 "%2/test-exec-numpy" %3)").arg(python, bin_, part);
    }

    static int total(const Reply& reply, const char* key) {
        int sum = 0;
        for (const auto& calls : reply.json()["calls"].toArray()) {
            sum += calls.toObject().value(key).toInt();
        }
        return sum;
    }

    QByteArray policy_from_64() const {
        const QJsonObject rule{{"precision", "f64"}, {"size", 64}, {"shares", QJsonArray{0.25, 0.75}}};
        return QJsonDocument(QJsonObject{{"format", "splitpoint-policy"},
                                         {"format_version", 1},
                                         {"devices", QJsonArray{"cpu", accelerator_}},
                                         {"rules", QJsonArray{rule}}})
            .toJson();
    }

private slots:
    void initTestCase() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("an engine that is built with ASan cannot be loaded into programs that are not");
#endif
        python_ = numpy_file("/usr/bin/python3").isEmpty() ? "python3" : "/usr/bin/python3";
        if (numpy_file(python_).isEmpty()) {
            QSKIP("NumPy is not installed");
        }
        accelerator_ = splitpoint::testing::first_accelerator();
        if (accelerator_.isEmpty()) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
    }

    void numpy_is_right_with_every_call_forced_data() {
        QTest::addColumn<bool>("wheel");
        QTest::newRow("Debian's") << false;
        QTest::newRow("the wheel") << true;
    }

    void numpy_is_right_with_every_call_forced() {
        QFETCH(const bool, wheel);
        Terminal terminal;
        QString python = "/usr/bin/python3";
        if (wheel && QDir(bin_ + "/../wheels/numpy").exists()) {
            terminal.environment.insert("PYTHONPATH", bin_ + "/../wheels");
        } else if (wheel) {
            python = "python3";
        }
        if (const QString file = numpy_file(python, terminal.environment);
            file.isEmpty() || file.startsWith("/usr/lib/") == wheel) {
            QSKIP(wheel ? "NumPy's wheel is neither in python3 nor in the build's folder `wheels`"
                        : "python3-numpy is not installed");
        }
        EXPECT_EXIT(0, reply,
                    terminal.type("exec --json --force --share 0.6" + script(python, "everything")));
        QVERIFY2(reply.err.contains(QString("made %1 products").arg(total(reply, "offloaded"))),
                 qPrintable(reply.err));
        QCOMPARE(total(reply, "count"), total(reply, "offloaded"));
    }

    void a_policy_takes_large_calls_only_and_the_sizes_can_be_measured() {
        const Terminal terminal;
        terminal.write("policy.json", policy_from_64());
        EXPECT_EXIT(
            0, reply,
            terminal.type("exec --policy policy.json --write-sizes sizes.txt" + script(python_, "sizes")));
        QCOMPARE(reply.out, "made 6 products\n");
        QVERIFY2(reply.err.contains("dgemm: 5 calls, 2 through Splitpoint") &&
                     reply.err.contains("sgemm: 1 call, none through Splitpoint"),
                 qPrintable(reply.err));
        QCOMPARE(terminal.read("sizes.txt").section('\n', 1), "600x600x2\n70x80x90\n64\n8\n");
        EXPECT_EXIT(0, run, terminal.type("run --json --sizes @sizes.txt --devices cpu --samples 1"));
        QCOMPARE(run.points().size(), 4);
    }

    void a_routine_that_the_device_lacks_stays_and_the_others_go() {
        EXPECT_EXIT(0, reply, Terminal().type("exec --json --force" + script(python_, "lapack")));
        QStringList routines;
        for (const auto& each : reply.json()["routines"].toArray()) {
            const QJsonObject routine = each.toObject();
            routines << QString("%1 %2/%3")
                            .arg(routine["name"].toString())
                            .arg(routine["offloaded"].toInt())
                            .arg(routine["count"].toInt());
        }
        routines.sort();
        QCOMPARE(routines.join(", "),
                 QString("dgesdd %1/1, dgesv 1/1, dpotrf 1/1, dsyrk 1/1, zgemm 1/1, zheevd %1/1")
                     .arg(accelerator_.startsWith("cuda") ? 1 : 0));
    }

    void a_child_has_an_engine_unless_its_parent_had_one() {
        EXPECT_EXIT(0, reply, Terminal().type("exec --json --force" + script(python_, "forks")));
        QCOMPARE(total(reply, "count"), 5);
        QCOMPARE(total(reply, "offloaded"), 3);
        QCOMPARE(reply.err.count("forked"), 1);
    }

    void without_a_policy_it_says_so_once_and_still_counts() {
        EXPECT_EXIT(0, reply, Terminal().type("exec --json" + script(python_, "forks")));
        QCOMPARE(reply.err.count("using the program's own BLAS"), 1);
        QCOMPARE(reply.json()["warnings"][0]["code"].toString(), "no-policy");
        QCOMPARE(total(reply, "count"), 5);
        QCOMPARE(total(reply, "offloaded"), 0);
    }

    void a_device_that_the_program_cannot_open_changes_no_result() {
        EXPECT_EXIT(
            0, reply,
            Terminal().type("exec --json --force" +
                            script("env CUDA_VISIBLE_DEVICES= OCL_ICD_VENDORS=none " + python_, "sizes")));
        QCOMPARE(reply.err.count("using the program's own BLAS"), 1);
        QCOMPARE(reply.json()["warnings"][0]["code"].toString(), "device-failed");
        QCOMPARE(total(reply, "offloaded"), 0);
    }

    void the_summary_outlives_a_crash() {
        EXPECT_EXIT(137, reply, Terminal().type("exec" + script(python_, "crash")));
        QVERIFY2(reply.err.contains("signal 9") && reply.err.contains("dgemm: 1 call"),
                 qPrintable(reply.err));
    }

    void it_works_from_a_folder_that_ld_preload_cannot_name() {
        const splitpoint::testing::Installation copy("my programs: 1");
        EXPECT_EXIT(
            0, reply,
            run_in(Terminal(), copy.command_line(), "exec --json --force" + script(python_, "sizes")));
        QCOMPARE(total(reply, "offloaded"), 6);
    }
};

SPLITPOINT_SUITE(ProgramsTest)
#include "programs_test.moc"
