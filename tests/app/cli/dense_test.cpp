#include "tests/app/cli/terminal.hpp"
#include "tests/support/suite.hpp"

/// The dense workloads, from the command line through the real worker and back.
class DenseCommandsTest : public QObject {
    Q_OBJECT

    splitpoint::testing::Terminal terminal_;

private slots:
    void initTestCase() {
        if (terminal_.type("devices --json").json()["default_devices"].toArray().size() < 2) {
            QSKIP("This machine has neither a GPU nor PoCL");
        }
    }

    void a_search_is_stored_exported_and_compared_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<double>("flops");
        QTest::newRow("contraction")
            << "contraction --expression ijb,jkb->kib --extents b=64 --sizes 8 --strategy static,plain"
            << 2.0 * 64 * 8 * 8 * 8;
        QTest::newRow("cholesky") << "cholesky --sizes 96 --blocks 8 --strategy static,lapack"
                                  << 96.0 * 96 * 96 / 3;
        QTest::newRow("lu") << "lu --sizes 96 --blocks 8,16 --methods local-panels" << 2.0 * 96 * 96 * 96 / 3;
        QTest::newRow("qr") << "qr --sizes 120x96 --methods local-panels --blocks 6"
                            << 2.0 * (120 - 32) * 96 * 96;
        QTest::newRow("solve")
            << "solve --sizes 96 --blocks 8 --methods local-panels --rhs 4 --positive-definite"
            << (32.0 + 2 * 4) * 96 * 96;
        QTest::newRow("syrk") << "syrk --sizes 96x50 --precision c128 --strategy static,plain,openblas"
                              << 4.0 * 96 * 96 * 50;
        QTest::newRow("trsm") << "trsm --sizes 96x50 --on-right --strategy static,plain" << 96.0 * 50 * 50;
    }

    void a_search_is_stored_exported_and_compared() {
        QFETCH(QString, options);
        QFETCH(double, flops);
        EXPECT_EXIT(0, found, terminal_.type("find --samples 3 --json --workload " + options));
        const QJsonObject best = found.json()["best"][0].toObject();
        QVERIFY(best["median_s"].toDouble() > 0);
        int measured = 0;
        for (const auto& each : found.points()) {
            const QJsonObject point = each.toObject();
            if (point["status"] != "skipped") {
                QCOMPARE(point["status"].toString(), "ok");
                QVERIFY(point["error"].toDouble(1) < 1e-13);
                QVERIFY(std::abs(point["gflops"].toDouble() * point["median_s"].toDouble() * 1e9 / flops -
                                 1) < 1e-9);
                ++measured;
            }
        }
        QVERIFY(measured >= 3);
        QCOMPARE(terminal_.type("export last --format csv -o -").out.count('\n'), found.points().size() + 1);
        QVERIFY(terminal_.type("export last --format trace --point 0 -o -").out.contains("\"ph\":\"X\""));

        const QString first = QString::number(found.json()["id"].toInt());
        EXPECT_EXIT(0, again, terminal_.type("run --shares 0,1 --samples 3 --workload " + options));
        EXPECT_EXIT(0, compared, terminal_.type("compare " + first + " last"));
        QVERIFY2(!compared.out.contains("nothing-in-common") && !compared.out.contains("different-operation"),
                 qPrintable(compared.out));
    }

    void eigh_and_svd_are_measured_on_each_device_and_never_split() {
        for (const QString command : {"run --workload eigh", "find --workload svd --values-only"}) {
            EXPECT_EXIT(0, run, terminal_.type(command + " --sizes 24,48 --samples 3 --json"));
            QCOMPARE(run.points().size(), 4);
            QVERIFY2(!run.out.contains("no-model"), qPrintable(run.out));
            for (const auto& each : run.points()) {
                const QJsonObject point = each.toObject();
                QVERIFY2(point["status"] == "ok" || point["message"].toString().contains("no eigh or svd"),
                         qPrintable(point["message"].toString()));
            }
            EXPECT_EXIT(0, predicted, terminal_.type("whatif last --card V100"));
        }
        EXPECT_EXIT(2, refused, terminal_.type("run --workload eigh --sizes 24 --shares 0.5"));
    }

    void a_matrix_without_factors_fails_with_its_index() {
        terminal_.write(
            "a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n4 4 4\n1 1 4\n2 1 2\n2 2 5\n4 4 1\n");
        for (const auto& [workload, cause] :
             {std::pair{"lu", "pivot 3,"}, {"cholesky", "minor of order 3 "}}) {
            EXPECT_EXIT(1, run,
                        terminal_.type(QString("run --a a.mtx --blocks 2 --shares 0,1 --json --workload ") +
                                       workload));
            QCOMPARE(run.points().size(), 6);
            for (const auto& point : run.points()) {
                QCOMPARE(point.toObject()["status"].toString(), "failed");
                QVERIFY(point.toObject()["message"].toString().contains(cause));
            }
        }
    }
};

SPLITPOINT_SUITE(DenseCommandsTest)

#include "dense_test.moc"
