#include "common/sql/database.h"
#include "tests/support/program.h"

#include <QTemporaryDir>
#include <QTest>

using namespace sotto;
using sql::Database;

class DatabaseTest : public QObject {
    Q_OBJECT

    static constexpr std::array First{"CREATE TABLE notes (body BLOB NOT NULL UNIQUE)"};
    static constexpr std::array Second{"ALTER TABLE notes ADD COLUMN stars INTEGER NOT NULL DEFAULT 3"};
    static constexpr std::array Versions{sql::Migration(First), sql::Migration(Second)};

    std::unique_ptr<QTemporaryDir> m_folder;

    auto open(std::size_t versions, std::int32_t application = 7) {
        return Database::openSqlite(m_folder->filePath(u"test.db"_s), application,
                                    std::span(Versions).first(versions));
    }

    static Result<> add(Database& database, const QByteArray& body) {
        return database.write([&]() -> Result<> {
            database.execute("INSERT INTO notes (body) VALUES (?)", body);
            return {};
        });
    }

    static qint64 number(Database& database, const char* query) {
        return *database.read([&]() -> Result<qint64> { return database.integer(query).value_or(-1); });
    }

private Q_SLOTS:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void aFailureRollsBackAndDropsWhatWasToFollow() {
        const auto database = *open(1);
        int followed = 0;
        const auto attempt = [&](const QByteArray& second, const Result<>& outcome) {
            return database->write([&] {
                database->afterCommit([&] { ++followed; });
                database->execute("INSERT INTO notes (body) VALUES (?)", "a"_ba);
                database->execute("INSERT INTO notes (body) VALUES (?)", second);
                return outcome;
            });
        };
        QVERIFY(attempt("a", {}).is(ErrorCode::Storage));
        QVERIFY(attempt("b", ErrorCode::Malformed).is(ErrorCode::Malformed));
        QCOMPARE(number(*database, "SELECT count(*) FROM notes"), 0);
        QVERIFY(attempt({}, {}));
        QCOMPARE(number(*database, "SELECT count(*) FROM notes"), 2);
        QCOMPARE(followed, 1);
    }

    void migratesAndKeepsTheData() {
        QVERIFY(add(**open(1), "kept"));
        QCOMPARE(number(**open(2), "SELECT stars FROM notes"), 3);
    }

    void refusesNewerAndForeignFilesUntouched() {
        QVERIFY(add(**open(2), "kept"));
        const QByteArray before = test::contentsOf(m_folder->path());
        QVERIFY(open(1).is(ErrorCode::NewerFormat));
        QVERIFY(open(2, 8).is(ErrorCode::Damaged));
        QCOMPARE(test::contentsOf(m_folder->path()), before);
    }

    void namesAFullDiskAndRecovers() {
        const auto database = *open(1);
        QVERIFY(database->runAlone(u"PRAGMA max_page_count = 10"_s));
        QVERIFY(add(*database, QByteArray(100'000, 'x')).is(ErrorCode::DiskFull));
        QVERIFY(database->runAlone(u"PRAGMA max_page_count = 1000"_s));
        QVERIFY(add(*database, QByteArray(100'000, 'x')));
    }

    void deletedContentLeavesTheDiskAtACheckpoint() {
        const auto database = *open(1);
        QVERIFY(add(*database, "an old ratchet key"));
        QVERIFY(database->runAlone(u"DELETE FROM notes"_s));
        QVERIFY(test::contentsOf(m_folder->path()).contains("an old ratchet key"));
        QVERIFY(database->checkpoint());
        QVERIFY(!test::contentsOf(m_folder->path()).contains("an old ratchet key"));
    }

    void aCheckpointGivesWayToAReaderAndSaysSo() {
        const auto database = *open(1);
        const auto reader = *open(1);
        QVERIFY(add(*database, "a"));
        QVERIFY(reader
                    ->read([&] {
                        std::ignore = reader->integer("SELECT count(*) FROM notes");
                        return database->checkpoint();
                    })
                    .is(ErrorCode::Storage));
        QCOMPARE(number(*database, "PRAGMA busy_timeout"), 30'000);
        QVERIFY(database->checkpoint());
    }
};

QTEST_GUILESS_MAIN(DatabaseTest)
#include "database_test.moc"
