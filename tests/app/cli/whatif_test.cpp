#include "tests/app/cli/terminal.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint::testing;

/// `whatif`, `rank` and `card` on a real run, and what the other commands make of probes.
class WhatIfTest : public QObject {
    Q_OBJECT

    Terminal terminal_;

    static QByteArray probes_csv(int gflops) {
        return QString("device,probe,value,unit,ci_low,ci_high\ncpu,fma_f64,%1,GFLOP/s,%2,%3\n")
            .arg(gflops)
            .arg(gflops - 1)
            .arg(gflops + 1)
            .toUtf8();
    }

private slots:
    void initTestCase() {
        EXPECT_EXIT(2, nothing, terminal_.type("whatif"));
        QVERIFY(nothing.err.contains("no trusted run"));
        EXPECT_EXIT(0, run, terminal_.type("run --sizes 96 --devices cpu --threads 1 --samples 3"));
        EXPECT_EXIT(
            0, card,
            terminal_.type("card Big --f64 30 --memory 80GiB --link pcie5x16 --price 9000 --power 700"));
    }

    void a_data_sheet_joins_a_machine_without_a_card() {
        EXPECT_EXIT(0, reply, terminal_.type("whatif 1 --card big --gpus 2 --sizes 8192 --json"));
        QCOMPARE(reply.json()["predicted"], true);
        QCOMPARE(reply.json()["changed"]["gpu_gflops"], 24300);
        const QJsonValue size = reply.json()["sizes"][0];
        QCOMPARE(size["stored"]["share"], 0);
        QVERIFY(size["changed"]["share"].toDouble() > 0.9);
        QCOMPARE(size["changed"]["scaled_from"]["m"], 96);
        EXPECT_EXIT(0, text, terminal_.type("whatif --cores 4 --curve"));
        QVERIFY(text.out.startsWith("Predicted, not measured") && text.out.contains("with 4 cores"));
    }

    void devices_are_ranked_with_their_prices() {
        EXPECT_EXIT(0, timed, terminal_.type("rank --json"));
        const QJsonArray devices = timed.json()["devices"].toArray();
        QCOMPARE(devices.size(), 2);
        const QJsonValue cpu = devices[devices[0]["device"] == "cpu" ? 0 : 1];
        QCOMPARE(cpu["basis"], "measured");
        EXPECT_EXIT(0, priced,
                    terminal_.type(QString("card \"%1\" --price 0.001").arg(cpu["name"].toString())));
        QVERIFY(!priced.err.contains("No measured device"));
        QVERIFY(terminal_.type("card Typo --price 5").err.contains(cpu["name"].toString().left(20).toUtf8()));
        EXPECT_EXIT(0, forgotten, terminal_.type("card Typo --remove"));
        EXPECT_EXIT(0, valued, terminal_.type("rank --by value --json"));
        QCOMPARE(valued.json()["devices"][0]["device"], "cpu");
        QCOMPARE(valued.json()["devices"][1]["basis"], "data-sheet");
        EXPECT_EXIT(0, removed,
                    terminal_.type(QString("card \"%1\" --remove --json").arg(cpu["name"].toString())));
        QCOMPARE(removed.json()["cards"].toArray().size(), 1);
    }

    void a_point_that_may_mark_thousands_is_a_decimal_point_with_a_message() {
        EXPECT_EXIT(0, reply, terminal_.type("card Big --price 28.000 --json"));
        QCOMPARE(reply.json()["cards"][0]["price"], 28);
        QVERIFY(reply.err.contains("--price 28.000 was read as 28."));
    }

    void probes_are_listed_shown_compared_and_exported() {
        EXPECT_EXIT(0, first, terminal_.type("import -", probes_csv(200)));
        QVERIFY(first.err.contains("1 probe as run 2"));
        EXPECT_EXIT(0, second, terminal_.type("import -", probes_csv(100)));
        QCOMPARE(terminal_.type("list --workload probe --json").json().array().size(), 2);
        QVERIFY(terminal_.type("show 2").out.contains("200 GFLOP/s"));
        EXPECT_EXIT(1, slower, terminal_.type("compare 2 3 --fail-on-slowdown --json"));
        QCOMPARE(slower.json()["runs"][0]["probes"][0]["ratio"], 0.5);
        EXPECT_EXIT(0, faster, terminal_.type("compare 3 2 --fail-on-slowdown"));
        EXPECT_EXIT(2, mixed, terminal_.type("compare 1 2"));
        EXPECT_EXIT(0, exported, terminal_.type("export 2 -o probes.csv"));
        QVERIFY(terminal_.type("import probes.csv").err.contains("Already stored as run 2"));
    }

    void other_workloads_are_listed_and_predicted_too() {
        EXPECT_EXIT(0, run,
                    terminal_.type("run --workload gemv --sizes 80 --devices cpu --threads 1 --samples 3"));
        QCOMPARE(terminal_.type("list --size 80 --json").json().array().size(), 1);
        EXPECT_EXIT(0, scaled, terminal_.type("whatif --sizes 160 --json"));
        QCOMPARE(scaled.json()["sizes"][0]["k"], 0);
        QVERIFY(terminal_.type("rank").out.contains("needs a bandwidth"));
    }

    void emulation_is_predicted_beside_native_arithmetic() {
        const Terminal fresh;
        EXPECT_EXIT(0, ranked, fresh.type("rank --cards V100,4090 --accuracy 1e-8 --json"));
        const QJsonArray devices = ranked.json()["devices"].toArray();
        QCOMPARE(devices[0]["no_emulation"].toString(), "no int8 matrix units");
        QVERIFY(10 * devices[1]["emulated"]["seconds"].toDouble(1e9) < devices[1]["seconds"].toDouble());

        // A run that only emulated can still be the start.
        EXPECT_EXIT(0, run, fresh.type("run --sizes 48 --devices cpu --methods emulated --samples 3"));
        EXPECT_EXIT(0, changed, fresh.type("whatif --card 4090 --sizes 4096 --json"));
        const QJsonValue size = changed.json()["sizes"][0];
        QVERIFY(size["emulated"]["changed"]["gpu_alone_s"].toDouble(1e9) <
                size["changed"]["gpu_alone_s"].toDouble());
    }

    void bad_input_gets_one_line_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("whatif 1 --link 2x") << "no GPU";
        QTest::newRow("whatif 1 --cores 0") << "core count";
        QTest::newRow("whatif 1 --card Small") << "no data sheet";
        QTest::newRow("whatif 1 --sizes 1:9000") << "at most 200";
        QTest::newRow("rank --sizes 64 --precision f32 --accuracy 1e-3") << "f64 or c128";
        QTest::newRow("rank --by colour") << "time, energy, value";
        QTest::newRow("card New --f32 10") << "memory and its link";
        QTest::newRow("card Big --price 1,600") << "no comma";
        QTest::newRow("card Big --price $1600") << "without a currency";
    }

    void bad_input_gets_one_line() {
        QFETCH(QString, cause);
        EXPECT_EXIT(2, reply, terminal_.type(QTest::currentDataTag()));
        QVERIFY2(reply.err.contains(cause) && reply.err.count('\n') == 1, qPrintable(reply.err));
    }
};

SPLITPOINT_SUITE(WhatIfTest)
#include "whatif_test.moc"
