#include "engine/core/protocol/routines.hpp"
#include "tests/app/cli/terminal.hpp"
#include "tests/support/suite.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

using splitpoint::testing::Reply;
using splitpoint::testing::Terminal;

class CommandTest : public QObject {
    Q_OBJECT

    static Reply run_tool(const QString& program, const QStringList& arguments) {
        QProcess process;
        process.start(program, arguments);
        return Terminal::finish(process);
    }

private slots:
    void the_program_keeps_its_words_streams_and_status() {
        Terminal terminal;
        terminal.write("words.sh", "printf '<%s>' \"$@\"; cat; exit 42");
        EXPECT_EXIT(42, reply,
                    terminal.type(R"(exec -- sh words.sh [a,b] "c d" --json -- --help list)", "input"));
        QCOMPARE(reply.out, "<[a,b]><c d><--json><--><--help><list>input");
        QVERIFY2(reply.err.contains("no sgemm or dgemm call"), qPrintable(reply.err));
    }

    void a_measurement_is_left_alone() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("a command line that is built with ASan does not start after a preloaded library");
#endif
        const Terminal terminal;
        EXPECT_EXIT(
            0, reply,
            terminal.type(QString(R"(exec -- "%1/splitpoint-cli" run --devices cpu --sizes 64 --samples 3)")
                              .arg(QCoreApplication::applicationDirPath())));
        QVERIFY2(reply.err.contains("no sgemm or dgemm call"), qPrintable(reply.err));
    }

    void a_signal_reaches_the_program() {
        const Terminal terminal;
        terminal.write("wait.sh", "trap 'exit 7' TERM; echo ready; while :; do sleep 0.05; done");
        const auto process = terminal.start("exec -- sh wait.sh");
        QVERIFY(process->waitForReadyRead(60'000));
        process->terminate();
        QCOMPARE(Terminal::finish(*process).exit, 7);
    }

    void bad_input_starts_nothing_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no dashes") << "touch"
                                   << "after --";
        QTest::newRow("share") << "--share 0.5"
                               << "--force";
        QTest::newRow("share of 0") << "--force --share 0 --devices cpu,cuda:0"
                                    << "above 0";
        QTest::newRow("device") << "--force --devices cpu,cuda:99"
                                << "no device cuda:99";
        QTest::newRow("policy") << "--policy absent.json"
                                << "absent.json";
        QTest::newRow("memory") << "--device-memory 1"
                                << "at least";
        QTest::newRow("size list") << "--write-sizes absent/sizes.txt"
                                   << "absent/sizes.txt";
    }

    void bad_input_starts_nothing() {
        QFETCH(const QString, options);
        QFETCH(const QString, cause);
        const Terminal terminal;
        EXPECT_EXIT(2, reply, terminal.type("exec " + options + " -- touch started"));
        QVERIFY2(reply.err.contains(cause) && reply.err.count('\n') == 1, qPrintable(reply.err));
        QVERIFY(!QFile::exists(terminal.folder.filePath("started")));
    }

    void forgotten_dashes_are_named() {
        EXPECT_EXIT(2, reply, Terminal().type("exec python -c 1"));
        QVERIFY2(reply.err.contains("after --"), qPrintable(reply.err));
    }

    void no_policy_is_written_without_runs() {
        const Terminal terminal;
        terminal.write("policy.json", "earlier");
        EXPECT_EXIT(1, reply, terminal.type("policy -o policy.json"));
        QCOMPARE(terminal.read("policy.json"), "earlier");
    }

    void the_preloaded_library_brings_only_blas_names() {
        if (QStandardPaths::findExecutable("nm").isEmpty()) {
            QSKIP("binutils is not installed");
        }
        const QString library = QCoreApplication::applicationDirPath() + "/splitpoint-preload.so";
        const QStringList names =
            run_tool("nm", {"-D", "--defined-only", "-j", library}).out.trimmed().split('\n');
        static const QRegularExpression spelling("^(?:scipy_)?(?:cblas_)?([a-z0-9]+?)_?(?:64_?)?$");
        QStringList others;
        for (const QString& name : names) {
            if (splitpoint::offload::find_routine(spelling.match(name.toLower()).captured(1).toStdString()) ==
                nullptr) {
                others << name;
            }
        }
        QCOMPARE(others, QStringList({"jl_load_repl", "splitpoint_enter_julia"}));
        for (const char* name :
             {"dgemm_", "dgemm", "DGEMM", "dgemm_64", "zgemm_64_", "cblas_ctrsm", "cblas_zherk_64",
              "scipy_cblas_dsyrk64_", "scipy_cungqr_", "scipy_zheevr_64_", "sgesdd_"}) {
            QVERIFY2(names.contains(name), name);
        }
        const QStringList needed = run_tool("objdump", {"-p", library}).out.split('\n').filter("NEEDED");
        QCOMPARE(needed.filter(QRegularExpression("lib(c|dl|pthread)\\.so|ld-linux")), needed);
    }

    void the_engine_runs_on_the_cxx_library_of_gcc_11() {
        if (_GLIBCXX_RELEASE > 12 || QStandardPaths::findExecutable("nm").isEmpty()) {
            QSKIP("this needs a build with GCC 12, and binutils");
        }
        const QDir bin(QCoreApplication::applicationDirPath());
        for (const QString& name : bin.entryList({"libsplitpoint.so.1", "splitpoint-cuda.so"})) {
            const QStringList needed = run_tool("nm", {"-D", "-u", bin.filePath(name)}).out.split('\n');
            QVERIFY(!needed.filter("@GLIBCXX_").isEmpty());
            // Only a build with assertions needs their handler.
            QCOMPARE(needed.filter(QRegularExpression("^(?!.*assert_fail).*@GLIBCXX_3.4.30")), QStringList());
        }
    }

    void a_database_that_cannot_be_opened_stops_no_program() {
        Terminal terminal;
        terminal.write("file", "");
        terminal.environment.insert("SPLITPOINT_DB", terminal.folder.filePath("file/runs.db"));
        EXPECT_EXIT(0, reply, terminal.type("exec -- echo ran"));
        QCOMPARE(reply.out, "ran\n");
        QVERIFY2(reply.err.contains("file/runs.db"), qPrintable(reply.err));
        EXPECT_EXIT(2, named, terminal.type("exec --db file/runs.db -- echo ran"));
    }

    void the_manual_has_every_command_and_option() {
        const Terminal terminal;
        const QString manual = terminal.type("manual").out.replace("\\-", "-");
        const QString commands = terminal.type("--help").out.section("Commands:", 1).section("\n\n", 0, 0);
        int options = 0;
        for (const auto& command : QRegularExpression("\n  ([a-z-]+)").globalMatch(commands)) {
            const QString section =
                manual.section(".SS " + command.captured(1) + "\n", 1).section(".SS", 0, 0);
            const QString help = terminal.type(command.captured(1) + " --help").out;
            QVERIFY2(!section.isEmpty(), qPrintable(command.captured(1)));
            for (const auto& option : QRegularExpression("\n  (?:-.,)?(--[a-z0-9-]+)").globalMatch(help)) {
                QVERIFY(
                    (section + manual.section(".SH COMMANDS", 0, 0)).contains(option.captured(1) + "\\fR"));
                ++options;
            }
        }
        QVERIFY(options > 100);
    }

    void bash_completes_commands_options_and_values() {
        const QString script = Terminal().type("completion bash").out;
        const auto offered = [&](const QString& typed) {
            return run_tool("bash", {"-c", script + "COMP_WORDS=(splitpoint-cli " + typed +
                                               R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _splitpoint_cli splitpoint-cli "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo -n "${COMPREPLY[*]}")"})
                .out;
        };
        QCOMPARE(offered("exe"), "exec");
        QCOMPARE(offered("--db x exec --wri"), "--write-sizes");
        QCOMPARE(offered("run --memory p"), "pinned pageable");
        QCOMPARE(offered("find --workload gem"), "gemm gemv");
        QCOMPARE(offered("show la"), "last");
    }
};

SPLITPOINT_SUITE(CommandTest)
#include "command_test.moc"
