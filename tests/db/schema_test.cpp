#include "db/connection.hpp"
#include "db/queue.hpp"
#include "db/schema.hpp"
#include "db/store.hpp"
#include "engine/core/types/input_error.hpp"
#include "tests/db/sample_run.hpp"
#include "tests/db/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::testing;

namespace {

SQLite::Database raw_database(const Scratch& scratch) {
    return {scratch.path().string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE};
}

void verify_refusal(const Scratch& scratch, const char* cause) {
    const auto bytes = scratch.read();
    QString message;
    try {
        static_cast<void>(db::Store(scratch.path()).load(1));
    } catch (const InputError& error) {
        message = error.what();
    }
    QVERIFY2(message.contains(cause) && message.contains("runs.db") && !message.contains('\n'),
             qPrintable(message));
    QVERIFY(scratch.read() == bytes);
    QCOMPARE(scratch.names(), QStringList{"runs.db"});
}

} // namespace

class SchemaTest : public QObject {
    Q_OBJECT

private slots:
    void a_database_of_schema_1_opens_whole() {
        const Scratch scratch;
        QFile fixture(":/schema_1.sql");
        QVERIFY(fixture.open(QIODevice::ReadOnly));
        raw_database(scratch).exec(fixture.readAll().toStdString());
        db::Store store(scratch.path());
        auto expected = sample_run();
        expected.id = 1;
        QVERIFY(store.load(1) == expected);
        QCOMPARE(store.list().at(0).points, 5);
        QVERIFY(store.baseline() == 1);
        QCOMPARE(store.begin({}, {}, "").id(), 2);
        // As that release left a run whose writer was killed.
        raw_database(scratch).exec("UPDATE runs SET status = 'running', message = ''");
        QVERIFY(store.summary(1).status == RunStatus::interrupted);
    }

    void schema_1_stays_as_it_is_until_something_is_queued() {
        const Scratch scratch;
        QFile fixture(":/schema_1.sql");
        QVERIFY(fixture.open(QIODevice::ReadOnly));
        raw_database(scratch).exec(fixture.readAll().toStdString());
        const auto bytes = scratch.read();
        using std::filesystem::perms;
        std::filesystem::permissions(scratch.path(), perms::owner_read);
        const Run before = db::Store(scratch.path()).load(1);
        QVERIFY(db::Queue(db::Store(scratch.path())).entries().empty());
        std::filesystem::permissions(scratch.path(), perms::owner_all);
        const db::Store store(scratch.path());
        db::Queue queue(store);
        QVERIFY(queue.entries().empty() && scratch.read() == bytes);

        QCOMPARE(queue.add({.estimates_s = {{1, 2}}}).size(), 1U);
        QCOMPARE(raw_database(scratch).execAndGet("PRAGMA user_version").getInt(), 2);
        QVERIFY(store.load(1) == before && db::Store(scratch.path()).load(1) == before);

        const Profile profile{
            {"python", "a b.py"}, "/data", 0, 2, 1, {{.name = "dgesv", .count = 3, .seconds = 1}}};
        const RunId id =
            db::Store(scratch.path()).insert({.plan = {.workload = profile_workload}, .profile = profile}).id;
        QCOMPARE(raw_database(scratch).execAndGet("PRAGMA user_version").getInt(), 3);
        QVERIFY(store.load(id).profile == profile && store.load(1) == before);
    }

    void migrations_apply_all_or_nothing() {
        const Scratch scratch;
        db::Store(scratch.path()).insert(sample_run());
        const auto before = scratch.read();
        auto steps = db::migrations();
        steps.insert(steps.end(), {"ALTER TABLE runs ADD COLUMN colour TEXT", "not SQL"});
        db::Connection connection(scratch.path());
        QVERIFY_THROWS_EXCEPTION(db::StoreError, db::prepare_schema(connection, steps, steps.size()));
        QVERIFY(scratch.read() == before);

        steps.back() = "UPDATE runs SET colour = 'blue'";
        db::prepare_schema(connection, steps, steps.size());
        QCOMPARE(raw_database(scratch).execAndGet("SELECT colour FROM runs").getString(), "blue");
        verify_refusal(scratch, "newer Splitpoint");
    }

    void the_journal_is_never_wal() {
        const Scratch scratch;
        const auto mode = [&] { return raw_database(scratch).execAndGet("PRAGMA journal_mode").getString(); };
        db::Store(scratch.path()).insert(sample_run());
        QCOMPARE(mode(), "delete");
        raw_database(scratch).exec("PRAGMA journal_mode = WAL");
        QCOMPARE(mode(), "wal");
        QCOMPARE(db::Store(scratch.path()).list().size(), 1);
        QCOMPARE(mode(), "delete");
    }

    void another_programs_database_is_refused() {
        const Scratch scratch;
        raw_database(scratch).exec("PRAGMA journal_mode = WAL; CREATE TABLE runs (miles)");
        verify_refusal(scratch, "not a Splitpoint database");
    }

    void other_files_are_refused() {
        const Scratch scratch;
        for (const auto& bytes : {QByteArray("x"), QByteArray("m,n,k\n"), QByteArray(9000, 'x')}) {
            QVERIFY(scratch.write(bytes));
            verify_refusal(scratch, "not a Splitpoint database");
        }
        QVERIFY_THROWS_EXCEPTION(InputError, db::Store(scratch.path("")));
        QVERIFY_THROWS_EXCEPTION(InputError, db::Store(scratch.path("runs.db/below.db")));
    }

    void damage_to_any_page_is_refused() {
        const Scratch scratch;
        db::Store(scratch.path()).insert(sample_run());
        const auto whole = scratch.read();
        constexpr qsizetype page = 4096;
        for (qsizetype start = 0; start < whole.size(); start += page) {
            QVERIFY(scratch.write(QByteArray(whole).replace(start, page, QByteArray(page, '\xAB'))));
            verify_refusal(scratch, "damaged");
            QVERIFY(scratch.write(whole.first(start + 100)));
            verify_refusal(scratch, "damaged");
        }
    }

    void a_damaged_row_is_refused() {
        const Scratch scratch;
        db::Store(scratch.path()).insert(sample_run());
        raw_database(scratch).exec("UPDATE points SET json = '{'");
        verify_refusal(scratch, "damaged (in run 1");
    }
};

SPLITPOINT_SUITE(SchemaTest)
#include "schema_test.moc"
