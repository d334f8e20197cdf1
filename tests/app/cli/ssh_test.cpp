#include "tests/app/cli/ssh_server.hpp"
#include "tests/app/cli/terminal.hpp"
#include "tests/support/suite.hpp"

#include <QCoreApplication>
#include <QDir>

#include <csignal>

using namespace splitpoint::testing;

/// The real command line and worker, with a real ssh and sshd between them.
class SshTest : public QObject {
    Q_OBJECT

    SshServer server_;

    [[nodiscard]] QString via(const QString& host = "box") const {
        return " --via \"" + server_.via(host) + "\"";
    }

private slots:
    void initTestCase() {
        if (!SshServer::is_installed()) {
            QSKIP("openssh-server is not installed");
        }
        QVERIFY2(server_.start(), qPrintable(server_.log()));
    }

    void cleanup() { server_.hold_after_second_point(false); }

    void the_archive_is_found_in_a_folder_of_any_name() {
        const Terminal terminal;
        const QString folder = terminal.folder.filePath("my $(touch x) 'tools'; *");
        QVERIFY(QDir().mkpath(folder + "/splitpoint"));
        QVERIFY(QFile::link(QCoreApplication::applicationDirPath(), folder + "/splitpoint/bin"));
        // A second ssh adds a shell, and env stands for srun, which adds none.
        for (const QString& prefix :
             {server_.via(), server_.via() + " " + server_.via("-T box"), QString("env")}) {
            EXPECT_EXIT(
                0, reply,
                terminal.type("devices --json --via \"" + prefix + "\" --remote-dir \"" + folder + '"'));
            QCOMPARE(reply.json()["devices"][0]["id"].toString(), "cpu");
            QCOMPARE(reply.err, "");
        }
    }

    void a_search_is_stored_and_refined_on_its_own_machine() {
        const Terminal terminal;
        EXPECT_EXIT(0, found,
                    terminal.type("find --sizes 64 --devices cpu,opencl:0 --samples 3 --json" + via()));
        QCOMPARE(found.json()["status"].toString(), "done");
        QCOMPARE(found.json()["best"].toArray().size(), 1);
        const auto logins = server_.log().count("Accepted publickey");
        EXPECT_EXIT(0, refined, terminal.type("refine last --shares 0.4375 --json"));
        QCOMPARE(refined.points().last().toObject()["share"].toDouble(), 0.4375);
        QCOMPARE(server_.log().count("Accepted publickey"), logins + 1);
    }

    void a_policy_is_made_for_the_other_machine() {
        const Terminal terminal;
        const QString there = " --devices cpu,opencl:0" + via();
        EXPECT_EXIT(1, early, terminal.type("policy" + there));
        QVERIFY2(early.err.contains("tune --devices cpu,opencl:0 --via 'ssh "), qPrintable(early.err));
        EXPECT_EXIT(0, run, terminal.type("run --sizes 64 --steps 1 --samples 3 --memory pageable" + there));
        EXPECT_EXIT(0, policy, terminal.type("policy --json" + there));
        QCOMPARE(policy.json()["rules"][0]["size"].toString(), "64");
    }

    void probes_are_measured_there() {
        EXPECT_EXIT(0, reply, Terminal().type("probe --devices cpu --only branches --json" + via()));
        QCOMPARE(reply.json()["probes"][0]["device"].toString(), "cpu");
        QVERIFY(reply.json()["probes"][0]["value"].toDouble() > 0);
    }

    void a_machine_that_cannot_be_used_is_explained_data() {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("cause");
        QTest::newRow("forced terminal") << via("-tt box") << "pass on input and output unchanged";
        QTest::newRow("refused key") << via("stranger") << "Permission denied";
        QTest::newRow("unknown host key") << via("unknown") << "Log in once from a terminal";
        QTest::newRow("missing worker") << via() + " --remote-dir /no/such"
                                        << "no splitpoint-worker is in /no/such";
        QTest::newRow("missing program") << via("box no-srun-here") << "no-srun-here";
    }

    void a_machine_that_cannot_be_used_is_explained() {
        QFETCH(QString, flags);
        QFETCH(QString, cause);
        const Terminal terminal;
        EXPECT_EXIT(1, reply, terminal.type("run --sizes 64 --devices cpu" + flags));
        QVERIFY2(reply.err.contains(cause) && reply.err.count('\n') == 1, qPrintable(reply.err));
        QCOMPARE(terminal.type("list --json").json().array().size(), 0);
    }

    void a_lost_connection_keeps_its_points_and_is_resumed_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("cause");
        QTest::newRow("dropped") << SIGKILL << "was lost";
        QTest::newRow("silent") << SIGSTOP << "nothing came for 4 s";
    }

    void a_lost_connection_keeps_its_points_and_is_resumed() {
        QFETCH(int, signal);
        QFETCH(QString, cause);
        const Terminal terminal;
        server_.hold_after_second_point(true);
        const auto process =
            terminal.start("run --sizes 32,48,64 --devices cpu --samples 4 --json --timeout " +
                           QString(signal == SIGSTOP ? "4" : "60") + via());
        QTRY_COMPARE_WITH_TIMEOUT(terminal.type("show 1 --json").points().size(), 2, 60'000);
        server_.signal_connection(signal);
        EXPECT_EXIT(1, lost, Terminal::finish(*process));
        if (signal == SIGSTOP) {
            server_.signal_connection(SIGCONT);
        }
        QCOMPARE(lost.json()["status"].toString(), "interrupted");
        QVERIFY2(lost.err.contains(cause) && !lost.err.contains("Welcome") &&
                     !lost.err.contains("Authorised"),
                 qPrintable(lost.err));
        QCOMPARE(lost.points().size(), 2);
        QCOMPARE(lost.points().at(1)["samples"].toInt(), 1);

        // An export does not say how to reach the machine, so a file can never start a command.
        EXPECT_EXIT(0, exported, terminal.type("export 1 --format json -o -"));
        QVERIFY(!exported.out.contains("ssh"));

        server_.hold_after_second_point(false);
        const auto logins = server_.log().count("Accepted publickey");
        EXPECT_EXIT(0, resumed, terminal.type("resume last --json"));
        QCOMPARE(server_.log().count("Accepted publickey"), logins + 1);
        QCOMPARE(resumed.json()["id"].toInt(), 1);
        QCOMPARE(resumed.json()["status"].toString(), "done");
        QCOMPARE(resumed.points().size(), 3);
        QCOMPARE(resumed.points().at(0)["median_s"], lost.points().at(0)["median_s"]);
        QCOMPARE(resumed.points().at(1)["samples"].toInt(), 4);
        EXPECT_EXIT(2, again, terminal.type("resume last"));
    }

    void a_server_that_is_down_is_named() {
        server_.stop();
        EXPECT_EXIT(1, reply, Terminal().type("devices" + via()));
        QVERIFY2(reply.err.contains("Connection refused"), qPrintable(reply.err));
    }
};

SPLITPOINT_SUITE(SshTest)
#include "ssh_test.moc"
