#include "tests/app/cli/terminal.hpp"
#include "tests/support/suite.hpp"

using splitpoint::testing::Terminal;

class TradeoffTest : public QObject {
    Q_OBJECT

    Terminal terminal_;

private slots:
    void a_run_that_emulates_weighs_time_against_error() {
        EXPECT_EXIT(
            0, run,
            terminal_.type("run --sizes 40,48 --devices cpu --methods native,emulated --accuracy 1e-8 "
                           "--samples 3 --json"));
        const QJsonArray answers = run.json()["tradeoffs"].toArray();
        QCOMPARE(answers.size(), 2);
        QCOMPARE(answers[1]["m"].toInt(), 48);
        QCOMPARE(answers[1]["device"].toString(), "cpu");
        QVERIFY(answers[1]["fastest"]["element_error"].toDouble(1) < 1e-8);

        const QString sentence = answers[1]["sentence"].toString();
        for (const QString command : {"show 1", "export 1 -o - --format markdown"}) {
            const QString text = terminal_.type(command).out;
            QVERIFY2(text.contains(sentence) && text.contains("emulation to 1e-12"), qPrintable(text));
        }
        const QString exported = terminal_.type("export 1 -o - --format json").out;
        EXPECT_EXIT(0, imported, terminal_.type("import - --db other.db", exported.toUtf8()));
        QCOMPARE(terminal_.type("show 1 --json --db other.db").json()["tradeoffs"].toArray(), answers);
    }

    void other_runs_do_not() {
        EXPECT_EXIT(0, run, terminal_.type("run --sizes 40 --devices cpu --samples 1 --json"));
        QCOMPARE(run.json()["tradeoffs"], QJsonArray());
    }
};

SPLITPOINT_SUITE(TradeoffTest)
#include "tradeoff_test.moc"
