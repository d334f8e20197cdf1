#include "tests/app/services/exec/installation.hpp"
#include "tests/support/suite.hpp"

#include <QStandardPaths>
#include <QSysInfo>

using splitpoint::testing::Installation;
using splitpoint::testing::Reply;
using splitpoint::testing::Terminal;

/// The contracts of BLAS and LAPACK, with every call forced through the engine. PoCL has no eigh or svd, so
/// most tests use the simulated GPU. Those that say "real" use the first accelerator.
class LapackTest : public QObject {
    Q_OBJECT

    const QString bin_ = QCoreApplication::applicationDirPath();
    const QString gpu_module_ = bin_ + "/test-exec-gpu.so";
    const QString libraries_ =
        "/usr/lib/" + QSysInfo::currentCpuArchitecture().replace("arm64", "aarch64") + "-linux-gnu";
    std::unique_ptr<Installation> simulated_;
    QString python_ = "/usr/bin/python3";

    bool has(const Terminal& terminal, const QString& modules) const {
        return run_in(terminal, python_, QString(R"(-c "import %1")").arg(modules)).exit == 0;
    }

    void use_wheels(Terminal& terminal) const {
        terminal.environment.insert("PYTHONPATH", bin_ + "/../wheels");
    }

    QString command_line(bool is_real) const {
        return is_real ? bin_ + "/splitpoint-cli" : simulated_->command_line();
    }

    Reply forced(const Terminal& terminal, const QString& python_line, bool is_real = false) const {
        return run_in(terminal, command_line(is_real),
                      QString("exec --json --force -- %1 %2").arg(python_, python_line));
    }

    QString script(const QString& part) const {
        return QString(R"("%1/test-exec-lapack" %2)").arg(bin_, part);
    }

    /// Of the routines whose names match.
    static int sum_of(const Reply& reply, const char* key, const char* names = "") {
        int sum = 0;
        for (const auto& each : reply.json()["routines"].toArray()) {
            const QJsonObject routine = each.toObject();
            sum += routine["name"].toString().contains(QRegularExpression(names)) ? routine[key].toInt() : 0;
        }
        return sum;
    }

    static bool made(const Reply& reply, int calls) {
        return reply.err.contains(QString("made %1 calls").arg(calls));
    }

private slots:
    void initTestCase() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("an engine that is built with ASan cannot be loaded into programs that are not");
#endif
        python_ = has(Terminal(), "numpy") ? python_ : "python3";
        if (!has(Terminal(), "numpy")) {
            QSKIP("NumPy is not installed");
        }
        simulated_ = std::make_unique<Installation>("bin", gpu_module_);
    }

    void a_call_leaves_in_its_arguments_what_the_library_would_data() {
        QTest::addColumn<bool>("wheels");
        QTest::addColumn<QString>("wide_library");
        QTest::newRow("the system's NumPy") << false << "";
        QTest::newRow("the wheels") << true << "";
        QTest::newRow("64-bit integers under the usual names")
            << true << libraries_ + "/lapack64/liblapack64.so.3";
    }

    void a_call_leaves_in_its_arguments_what_the_library_would() {
        QFETCH(const bool, wheels);
        QFETCH(const QString, wide_library);
        if (!wide_library.isEmpty() && !QFile::exists(wide_library)) {
            QSKIP("liblapack64-3 is not installed");
        }
        Terminal terminal;
        if (wheels) {
            use_wheels(terminal);
        }
        EXPECT_EXIT(0, reply,
                    forced(terminal,
                           script(wide_library.isEmpty() ? "contract" : "contract " + wide_library + " 64")));
        QVERIFY2(sum_of(reply, "offloaded") > 400 && made(reply, sum_of(reply, "offloaded")),
                 qPrintable(reply.err));
    }

    void so_it_does_on_the_real_accelerator() {
        const QString device = splitpoint::testing::first_accelerator();
        if (device.isEmpty()) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
        EXPECT_EXIT(0, reply, forced(Terminal(), script("contract"), true));
        const char* expected = device.startsWith("cuda") ? "" : "^.(?!syev|heev|gesdd|gesvd)";
        QVERIFY2(made(reply, sum_of(reply, "count")), qPrintable(reply.err));
        QCOMPARE(sum_of(reply, "offloaded", expected), sum_of(reply, "count", expected));
    }

    void a_device_that_fails_half_way_leaves_the_input_intact() {
        EXPECT_EXIT(0, reply, forced(Terminal(), script(QString(R"(failures "%1")").arg(gpu_module_))));
        // Two calls succeed before each that fails.
        QVERIFY2(made(reply, 44), qPrintable(reply.err));
        QCOMPARE(sum_of(reply, "offloaded"), 2 * 44);
        QCOMPARE(sum_of(reply, "count"), 3 * 44);
        QCOMPARE(reply.json()["warnings"][0]["code"].toString(), "device-failed");
    }

    void a_declined_matrix_is_not_tried_again_inside_lapack() {
        Terminal terminal;
        terminal.environment.insert("LD_LIBRARY_PATH", libraries_ + "/lapack");
        EXPECT_EXIT(0, reply, forced(terminal, script(QString(R"(declined "%1")").arg(gpu_module_))));
        QCOMPARE(sum_of(reply, "count"), 6);
        QCOMPARE(sum_of(reply, "offloaded"), 4);
    }

    void the_reference_testers_pass_data() {
        QTest::addColumn<bool>("is_real");
        QTest::addColumn<QString>("choice");
        QTest::newRow("simulated") << false << "";
        QTest::newRow("real") << true << "--types d --paths ge,po,qr,blas";
    }

    void the_reference_testers_pass() {
        QFETCH(const bool, is_real);
        QFETCH(const QString, choice);
        if (!QFile::exists(libraries_ + "/lapack/xlintstd") || !QFile::exists(libraries_ + "/blas/xblat3d")) {
            QSKIP("libblas-test and liblapack-test are not both installed");
        }
        if (is_real && splitpoint::testing::first_accelerator().isEmpty()) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
        const Reply reply = run_in(Terminal(), python_,
                                   QString(R"("%1/test-exec-testers" --extent quick --cli "%2" %3)")
                                       .arg(bin_, command_line(is_real), choice));
        QVERIFY2(reply.exit == 0 && reply.out.contains(is_real ? "4 of 4 testers" : "28 of 28 testers"),
                 qPrintable(reply.out + reply.err));
    }

    void numpys_own_tests_pass() {
        Terminal terminal;
        use_wheels(terminal);
        if (!has(terminal, "pytest, hypothesis, numpy.linalg.tests")) {
            QSKIP("pytest and hypothesis are not installed");
        }
        // Two more are too large for the simulated GPU.
        const QString choice = R"(-m "not slow" -k "not large_svd and not openblas_threading")";
        EXPECT_EXIT(
            0, reply,
            forced(terminal, "-m pytest -q -p no:cacheprovider --pyargs numpy.linalg.tests " + choice));
        for (const char* routine :
             {"gesv", "potrf", "geqrf", "orgqr", "ungqr", "syevd", "heevd", "gesdd", "getrf"}) {
            QVERIFY2(sum_of(reply, "offloaded", routine) > 0, routine);
        }
    }

    void scipys_jobs_are_right() {
        Terminal terminal;
        use_wheels(terminal);
        if (!has(terminal, "scipy")) {
            QSKIP("SciPy is not installed");
        }
        EXPECT_EXIT(0, reply, forced(terminal, script("scipy")));
        QCOMPARE(sum_of(reply, "offloaded", "evr"), 16);
        QCOMPARE(sum_of(reply, "offloaded"), sum_of(reply, "count"));
    }

    void a_few_eigenvectors_are_offloaded_only_for_a_large_gain() {
        Terminal terminal;
        use_wheels(terminal);
        if (!has(terminal, "scipy")) {
            QSKIP("SciPy is not installed");
        }
        // Of four calls, one wants all vectors, one 4 of 13, and two those of an interval.
        for (const auto& [gain, offloaded] : {std::pair{1.5, 1}, {2.5, 2}, {4.0, 4}}) {
            terminal.write("policy.json", QString(R"({"format": "splitpoint-policy", "format_version": 1,
                "devices": ["cpu", "cuda:0"], "rules": [], "other_rules":
                [{"workload": "eigh", "precision": "f64", "size": 13, "shares": [0, 1], "gain": %1}]})")
                                              .arg(gain)
                                              .toUtf8());
            EXPECT_EXIT(
                0, reply,
                run_in(terminal, command_line(false),
                       QString("exec --json --policy policy.json -- %1 %2").arg(python_, script("scipy"))));
            QCOMPARE(sum_of(reply, "offloaded", "evr"), offloaded);
        }
    }

    void other_programs_give_the_same_numbers_data() {
        QTest::addColumn<QString>("program");
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("routines");
        QTest::newRow("Octave") << "octave-cli"
                                << "mix.m"
                                << "dgesvd dsyev dgeqrf dorgqr dgetrs dpotri zgemm";
        QTest::newRow("R") << "Rscript"
                           << "mix.R"
                           << "dgesdd dsyevr dgesv dpotrf dtrsm dsyrk";
        QTest::newRow("Julia") << "julia"
                               << "mix.jl"
                               << "dgesdd dsyevr dgetrf dgetri dpotrs zgemm";
    }

    void other_programs_give_the_same_numbers() {
        QFETCH(const QString, program);
        QFETCH(const QString, script);
        QFETCH(const QString, routines);
        const QString line = QString(R"("%1/test-exec-mixes/%2" 40)").arg(bin_, script);
        if (QStandardPaths::findExecutable(program).isEmpty()) {
            QSKIP(qPrintable(program + " is not installed"));
        }
        const Terminal terminal;
        EXPECT_EXIT(0, plain, run_in(terminal, program, line));
        terminal.write("start.sh", QString("%1 %2 >numbers").arg(program, line).toUtf8());
        EXPECT_EXIT(0, reply, run_in(terminal, command_line(false), "exec --json --force -- sh start.sh"));
        const QStringList expected = plain.out.split('\n', Qt::SkipEmptyParts);
        const QStringList numbers = terminal.read("numbers").split('\n', Qt::SkipEmptyParts);
        QVERIFY(numbers.size() > 10 && numbers.size() == expected.size());
        for (qsizetype index = 0; index < numbers.size(); ++index) {
            QVERIFY2(std::abs(numbers[index].toDouble() / expected[index].toDouble() - 1) < 1e-8,
                     qPrintable(numbers[index]));
        }
        for (const QString& routine : routines.split(' ')) {
            QVERIFY2(sum_of(reply, "offloaded", qPrintable(routine)) > 0, qPrintable(routine));
        }
    }
};

SPLITPOINT_SUITE(LapackTest)
#include "lapack_test.moc"
