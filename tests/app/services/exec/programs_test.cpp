#include "tests/app/cli/terminal.hpp"
#include "tests/support/suite.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QSysInfo>

using splitpoint::testing::Reply;
using splitpoint::testing::Terminal;

/// Real programs, with real devices behind them.
class ProgramsTest : public QObject {
    Q_OBJECT

    const QString bin_ = QCoreApplication::applicationDirPath();
    const QString reference_blas_ =
        "/usr/lib/" + QSysInfo::currentCpuArchitecture().replace("arm64", "aarch64") + "-linux-gnu/blas";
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
        for (const auto& device : Terminal().type("devices --json").json()["devices"].toArray()) {
            if (const QString id = device.toObject().value("id").toString();
                id != "cpu" && accelerator_.isEmpty()) {
                accelerator_ = id;
            }
        }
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

    void the_reference_testers_pass_with_every_call_forced_data() {
        QTest::addColumn<QString>("tester");
        QTest::addColumn<QString>("input");
        QTest::newRow("dgemm_") << "xblat3d"
                                << "dblat3.in";
        QTest::newRow("sgemm_") << "xblat3s"
                                << "sblat3.in";
        QTest::newRow("zgemm_") << "xblat3z"
                                << "zblat3.in";
        QTest::newRow("cblas_cgemm") << "xccblat3"
                                     << "cin3";
        QTest::newRow("cblas_dgemm") << "xdcblat3"
                                     << "din3";
        QTest::newRow("cblas_sgemm") << "xscblat3"
                                     << "sin3";
    }

    void the_reference_testers_pass_with_every_call_forced() {
        QFETCH(const QString, tester);
        QFETCH(const QString, input);
        QFile file(reference_blas_ + "/" + input);
        if (!file.open(QIODevice::ReadOnly)) {
            QSKIP("libblas-test is not installed");
        }
        // Three sizes of their six are an eighth of the calls.
        QString settings = file.readAll();
        settings.replace(QRegularExpression("6 +NUMBER OF VALUES OF N\n.*\n"), "3\n0 2 9\n");
        Terminal terminal;
        terminal.environment.insert("LD_LIBRARY_PATH", reference_blas_);
        EXPECT_EXIT(
            0, reply,
            terminal.type("exec --json --force -- " + reference_blas_ + "/" + tester, settings.toUtf8()));
        const QString report = reply.err + terminal.read(QString(input).replace(".in", ".out"));
        const bool cblas = tester.contains("cblat");
        const int layouts = cblas ? 2 : 1;
        QVERIFY2(report.count(QRegularExpression("gemm +PASSED THE .*TESTS",
                                                 QRegularExpression::CaseInsensitiveOption)) == 1 + layouts &&
                     !report.contains("FAIL") && !report.contains("SUSPECT"),
                 qPrintable(report));
        // Sizes, transpositions, alphas and betas that leave something to multiply.
        QCOMPARE(total(reply, "offloaded"), layouts * 8 * 9 * 2 * 3);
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

    void lapack_is_timed_and_right_while_its_products_are_forced() {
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
        QCOMPARE(routines.join(", "), "dgesdd 0/1, dgesv 0/1, dpotrf 0/1, dsyrk 0/1, zgemm 1/1, zheevd 0/1");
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
        const Terminal terminal;
        const QString home = terminal.folder.filePath("my programs: 1");
        QVERIFY(QDir().mkpath(home));
        for (const QString& name : QDir(bin_).entryList({"*splitpoint[-.]*"})) {
            const bool is_found_by_path = name == "splitpoint-cli";
            QVERIFY(is_found_by_path ? QFile::copy(bin_ + "/" + name, home + "/" + name)
                                     : QFile::link(bin_ + "/" + name, home + "/" + name));
        }
        QFile::link(bin_ + "/../lib", terminal.folder.filePath("lib")); // In the portable archive.
        QProcess process;
        process.start(home + "/splitpoint-cli",
                      QProcess::splitCommand("exec --json --force" + script(python_, "sizes")));
        EXPECT_EXIT(0, reply, Terminal::finish(process));
        QCOMPARE(total(reply, "offloaded"), 6);
    }
};

SPLITPOINT_SUITE(ProgramsTest)
#include "programs_test.moc"
