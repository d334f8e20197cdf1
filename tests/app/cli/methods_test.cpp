#include "tests/app/cli/terminal.hpp"
#include "tests/support/suite.hpp"

using splitpoint::testing::Terminal;

class MethodsTest : public QObject {
    Q_OBJECT

private slots:
    void bad_requests_are_refused_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* cause) {
            QTest::newRow(line) << QString(line) << QString(cause);
        };
        row("run --sizes 8 --methods emulated --precision f32", "f64 or c128, not f32");
        row("run --sizes 8 --strategy cublas-emulated --precision c64",
            "cublas-emulated needs the precision");
        row("run --sizes 8 --accuracy 1e-8", "add --methods native,emulated");
        row("run --sizes 8 --methods emulated --accuracy 1e-16", "from 1e-15 to 0.01");
        row("run --sizes 8 --methods emulated --accuracy=-1e-8", "from 1e-15 to 0.01");
        row("run --sizes 8 --methods emulated --precision c128 --accuracy 1e-8+1i", "a real number");
        row("run --sizes 8 --methods emulated --workload lu", "lu has no method emulated");
        row("exec --accuracy 1e-8 -- true", "add --methods native,emulated");
        row("exec --methods native,emulated --accuracy 1 -- true", "from 1e-15 to 0.01");
        row("exec --methods emulated --policy p.json -- true", "--policy");
    }

    void bad_requests_are_refused() {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        EXPECT_EXIT(2, reply, Terminal().type(line));
        QVERIFY2(reply.err.contains(cause), qPrintable(reply.err));
    }

    void a_run_names_emulation_and_its_accuracy_everywhere() {
        const Terminal terminal;
        EXPECT_EXIT(0, run,
                    terminal.type("run --sizes 48 --devices cpu --samples 3 --methods native,emulated "
                                  "--accuracy 1e-6 --json"));
        QCOMPARE(run.json()["points"][0]["method"].toString(), "native");
        QCOMPARE(run.json()["points"][1]["method"].toString(), "emulated");
        QVERIFY(run.json()["points"][1]["moduli"].toInt() > 2);
        QVERIFY(run.json()["best"][0]["sentence"].toString().contains("at accuracy 1e-06"));
        QVERIFY(run.json()["best"][0]["emulation_gain"].toDouble() > 0);
        QVERIFY(terminal.type("list").out.contains("emulation at accuracy 1e-06"));
        QVERIFY(terminal.type("export 1 -o - --format trace --point 1").out.contains(R"("name":"emulated")"));
        EXPECT_EXIT(0, native, terminal.type("rerun 1 --methods native --json"));
        QCOMPARE(native.points().size(), 1);
        QVERIFY(terminal.type("compare 1 2 --json").out.contains("different-accuracy"));
    }

    void multiply_says_what_ran() {
        const Terminal terminal;
        terminal.write("a.csv", "1,2\n3,4\n");
        terminal.write("spread.csv", "1e150,1e-150\n1e150,1e-150\n");
        terminal.write("b.csv", "0,0\n3,3\n");
        const auto product = [&](const QString& rest) {
            return terminal.type("multiply -o c.mtx --devices cpu " + rest);
        };
        EXPECT_EXIT(0, plain, product("a.csv a.csv --json"));
        QCOMPARE(plain.json()["point"]["method"].toString(), "");
        EXPECT_EXIT(0, emulated, product("a.csv a.csv --methods emulated"));
        QVERIFY2(emulated.out.contains("100% emulated"), qPrintable(emulated.out));
        QVERIFY(terminal.read("c.mtx").endsWith("\n7\n15\n10\n22\n"));
        EXPECT_EXIT(0, chosen, product("a.csv a.csv --methods native,emulated"));
        QVERIFY2(chosen.out.contains("Chose "), qPrintable(chosen.out));
        EXPECT_EXIT(0, declined, product("spread.csv b.csv --methods emulated --json"));
        QCOMPARE(declined.json()["point"]["method"].toString(), "native");
        QCOMPARE(declined.json()["point"]["asked_method"].toString(), "emulated");
        QCOMPARE(declined.json()["point"]["labels"][0]["code"].toString(), "ran-natively");
    }
};

SPLITPOINT_SUITE(MethodsTest)
#include "methods_test.moc"
