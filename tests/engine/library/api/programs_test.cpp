#include "tests/app/cli/terminal.hpp"
#include "tests/engine/library/api/devices.hpp"
#include "tests/support/suite.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace splitpoint::testing {

/// C programs that link the library.
class ProgramsTest : public QObject {
    Q_OBJECT

    const QDir bin_{QCoreApplication::applicationDirPath()};
    const QString host_ = bin_.filePath("test-library-host");
    QString accelerator_;

    static Reply run(const Terminal& terminal, const QString& program, const QStringList& arguments = {}) {
        QProcess process;
        process.setProcessEnvironment(terminal.environment);
        process.start(program, arguments);
        return Terminal::finish(process);
    }

private slots:
    void initTestCase() { accelerator_ = first_accelerator(); }

    void the_example_of_the_manual_runs() {
        EXPECT_EXIT(0, reply, run({}, bin_.filePath("test-library-example")));
        QVERIFY2(reply.out.startsWith("x[0] = 1.000\ncpu: there is no policy: "), qPrintable(reply.out));
        QCOMPARE(reply.err, "");
    }

    void the_host_is_not_disturbed_data() {
        QTest::addColumn<QString>("scene");
        for (const char* scene : {"state", "threads", "fork", "exit"}) {
            QTest::newRow(scene) << scene;
        }
    }

    void the_host_is_not_disturbed() {
        QFETCH(QString, scene);
        if (accelerator_.isEmpty()) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
        const Reply reply = run({}, host_, {scene, accelerator_});
        QCOMPARE(reply.out + reply.err, "");
        QCOMPARE(reply.exit, 0);
    }

    void the_reason_for_no_policy_arrives_whatever_becomes_of_sigchld() {
        const QString reason = Terminal().type("policy").err.section(": ", 1);
        for (const char* scene : {"plain", "ignore", "reap"}) {
            EXPECT_EXIT(0, reply, run({}, host_, {scene}));
            QCOMPARE(reply.out, "cpu; the call is too small to offload\ncpu; there is no policy: " + reason);
            QCOMPARE(reply.err, "");
        }
    }

    /// No accelerator of a test machine need be fast enough to earn a rule, so a script answers for the
    /// command.
    void the_policy_comes_from_beside_the_real_file() {
        if (accelerator_.isEmpty()) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
        const Terminal terminal;
        const QDir home(terminal.folder.path());
        QVERIFY(home.mkdir("real") && home.mkdir("linked"));
        QVERIFY(QFile::copy(bin_.filePath("libsplitpoint.so.1"), home.filePath("real/libsplitpoint.so.1")));
        QVERIFY(QFile::link("../real/libsplitpoint.so.1", home.filePath("linked/libsplitpoint.so.1")));
        for (const QString& name : bin_.entryList({"splitpoint-*.so"})) {
            QVERIFY(QFile::link(bin_.filePath(name), home.filePath("real/" + name)));
        }
        QFile::link(bin_.filePath("../lib"), home.filePath("lib")); // In the portable archive.
        const auto devices_under = [&](const QString& device) {
            terminal.write("real/splitpoint-cli", QString(R"(#!/bin/sh
                [ "$*" = "policy -o -" ] && echo '{"format": "splitpoint-policy", "format_version": 1,
                "devices": ["cpu", "%1"], "rules": [{"precision": "f64", "size": 128, "shares": [0, 1]}]}')")
                                                      .arg(device)
                                                      .toUtf8());
            QFile::setPermissions(home.filePath("real/splitpoint-cli"),
                                  QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
            const Reply reply =
                run(terminal, "env", {"-C", home.path(), "LD_LIBRARY_PATH=linked", host_, "ignore"});
            return reply.out.section('\n', 1) + reply.err;
        };
        QCOMPARE(devices_under(accelerator_), accelerator_ + "; a rule of the policy\n");
        const QString fallback = devices_under("opencl:99");
        QVERIFY2(fallback.startsWith("cpu; in place of opencl:99: ") && fallback.count('\n') == 1,
                 qPrintable(fallback));
    }

    void a_program_that_links_the_library_runs_under_exec() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("ASan's run time would have to precede the preloaded library");
#endif
        if (accelerator_.isEmpty()) {
            QSKIP("there is no GPU, and PoCL is not installed");
        }
        EXPECT_EXIT(
            0, reply,
            Terminal().type(
                QString(R"(exec --force --json --devices cpu,%1 -- "%2" exit)").arg(accelerator_, host_)));
        QVERIFY(!reply.json()["routines"].toArray().isEmpty());
        for (const auto& routine : reply.json()["routines"].toArray()) {
            QCOMPARE(routine.toObject().value("offloaded").toInt(), 0);
        }
    }

    void only_versioned_names_of_ours_are_exported() {
        if (QStandardPaths::findExecutable("nm").isEmpty()) {
            QSKIP("binutils is not installed");
        }
        const QStringList names =
            run({}, "nm", {"-DCj", "--defined-only", bin_.filePath("libsplitpoint.so.1")})
                .out.trimmed()
                .split('\n');
        QCOMPARE(names.filter(QRegularExpression("^splitpoint_\\w+@@SPLITPOINT_1$")).size(), 8 + 4 * 13);
        QCOMPARE(
            names.filter(QRegularExpression("^(?!SPLITPOINT_|splitpoint(_|::front_end::).*@@SPLITPOINT_)")),
            QStringList());
    }
};

SPLITPOINT_SUITE(ProgramsTest)

} // namespace splitpoint::testing

#include "programs_test.moc"
