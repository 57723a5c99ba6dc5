#include "common/sql/database.h"

#include "common/base/disk_space.h"
#include "common/sql/sqlite_statement.h"

#include <QFileInfo>
#include <QScopeGuard>

#include <sqlite3.h>

namespace sotto::sql {
namespace {

constexpr int BusyTimeoutMs = 30'000;
/// A reader such as a backup can hold the log for minutes, and a checkpoint keeps writers out while it waits.
constexpr int CheckpointTimeoutMs = 100;

/// SQLite gives its journal the permissions of the database file.
Result<> createForOwner(const QString& path) {
    QFile file(path);
    if (file.exists() ||
        file.open(QIODevice::WriteOnly | QIODevice::Append, QFile::ReadOwner | QFile::WriteOwner))
        return {};
    return Error{ErrorCode::Storage, file.errorString()};
}

} // namespace

Database::~Database() {
    close();
}

std::unique_ptr<Statement> Database::prepare(const QString& statement) {
    return prepareSqlite(m_connection, statement);
}

Result<std::unique_ptr<Database>> Database::openSqlite(const QString& path, std::int32_t applicationId,
                                                       std::span<const Migration> migrations,
                                                       Sharing sharing) {
    if (const auto created = createForOwner(path); !created)
        return created.error();
    std::unique_ptr<Database> database(new Database);
    database->m_folder = QFileInfo(path).absolutePath();
    Result<> opened = database->connectToSqlite(path);
    if (opened && sharing == Sharing::Exclusive)
        opened = database->runAlone(u"PRAGMA locking_mode = EXCLUSIVE"_s);
    if (opened)
        opened = database->migrate(applicationId, migrations);
    if (!opened)
        return opened.error();
    return database;
}

Result<std::unique_ptr<Database>> Database::openInMemory(std::int32_t applicationId,
                                                         std::span<const Migration> migrations) {
    std::unique_ptr<Database> database(new Database);
    Result<> opened = database->connectToSqlite(u":memory:"_s);
    if (opened)
        opened = database->migrate(applicationId, migrations);
    if (!opened)
        return opened.error();
    return database;
}

Result<> Database::connectToSqlite(const QString& name) {
    // Counting its memory would take a lock for each allocation.
    [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    if (sqlite3_open_v2(name.toUtf8().constData(), &m_connection,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                        nullptr) != SQLITE_OK)
        return explained(sqliteError(m_connection));
    sqlite3_busy_timeout(m_connection, BusyTimeoutMs);
    return {};
}

void Database::swap(Database& other) noexcept {
    std::swap(m_connection, other.m_connection);
    m_folder.swap(other.m_folder);
    m_statements.swap(other.m_statements);
}

void Database::close() {
    m_statements.clear();
    sqlite3_close_v2(std::exchange(m_connection, nullptr));
}

qint64 Database::rowCount() {
    qint64 total = 0;
    for (Rows tables =
             query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
         tables.next();) {
        const auto count = prepare(u"SELECT count(*) FROM \"%1\""_s.arg(tables.text(0)));
        count->run({});
        total += count->next() ? count->integer(0) : 0;
    }
    return total;
}

Result<qint64> Database::formatVersion(std::int32_t applicationId, std::size_t newest) {
    const bool empty = integer("SELECT count(*) FROM sqlite_schema") == 0;
    if (!empty && integer("PRAGMA application_id") != applicationId)
        return ErrorCode::Damaged;
    const qint64 version = integer("PRAGMA user_version").value_or(0);
    if (!empty && version == 0)
        return ErrorCode::Damaged;
    if (version < 0 || std::cmp_greater(version, newest))
        return ErrorCode::NewerFormat;
    return version;
}

Result<> Database::migrate(std::int32_t applicationId, std::span<const Migration> migrations) {
    const auto found = read([&] { return formatVersion(applicationId, migrations.size()); });
    if (!found)
        return found.error();
    for (const QString& setting : {u"journal_mode = WAL"_s, u"synchronous = FULL"_s, u"secure_delete = ON"_s,
                                   u"foreign_keys = ON"_s, u"temp_store = MEMORY"_s}) {
        if (auto applied = runAlone(u"PRAGMA "_s + setting); !applied)
            return applied;
    }
    if (std::cmp_equal(*found, migrations.size()))
        return {};

    return write([&]() -> Result<> {
        // Another process may have migrated since the first look.
        const auto version = formatVersion(applicationId, migrations.size());
        if (!version)
            return version.error();
        for (const Migration& migration : migrations.subspan(*version)) {
            for (const char* statement : migration)
                execute(statement);
        }
        if (auto marked = runAlone(u"PRAGMA application_id = %1"_s.arg(applicationId)); !marked)
            return marked;
        return runAlone(u"PRAGMA user_version = %1"_s.arg(migrations.size()));
    });
}

Result<> Database::checkpoint() {
    const auto waitUpTo = [this](int ms) { std::ignore = runAlone(u"PRAGMA busy_timeout = %1"_s.arg(ms)); };
    waitUpTo(CheckpointTimeoutMs);
    const auto restore = qScopeGuard([&] { waitUpTo(BusyTimeoutMs); });
    try {
        const bool isBusy = integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0;
        return isBusy ? Error{ErrorCode::Storage, u"another program is reading the database"_s} : Result<>();
    } catch (const Failure& failure) {
        return explained(failure.error);
    }
}

Result<> Database::runAlone(const QString& statement) {
    const bool isDone =
        sqlite3_exec(m_connection, statement.toUtf8().constData(), nullptr, nullptr, nullptr) == SQLITE_OK;
    return isDone ? Result<>() : explained(sqliteError(m_connection));
}

Statement& Database::run(const char* statement, std::initializer_list<Argument> arguments) {
    expectAnswer(Work::Ordinary);
    std::unique_ptr<Statement>& query = m_statements[statement];
    if (!query)
        query = prepare(QString::fromLatin1(statement));
    query->run(arguments);
    return *query;
}

int Database::finish(Statement& query) {
    const int changed = query.changedRows();
    query.finish();
    return changed;
}

qint64 Database::insertedRow(Statement& query) {
    query.finish();
    return sqlite3_last_insert_rowid(m_connection);
}

/// SQLite reports a full disk as a plain I/O error when it is the log's index that cannot grow.
Error Database::explained(const Error& error) const {
    constexpr qint64 IndexPageSize = qint64{32} * 1024;
    if (error.code != ErrorCode::Storage || m_folder.isEmpty())
        return error;
    const auto disk = spaceAt(m_folder);
    return disk && std::cmp_less(disk->available, IndexPageSize) ? Error{ErrorCode::DiskFull, {}} : error;
}

void Database::begin(Access access) {
    execute(access == Access::Write ? "BEGIN IMMEDIATE" : "BEGIN");
}

void Database::finishTransaction() {
    execute("COMMIT");
}

void Database::abandonTransaction() {
    // After some errors SQLite has rolled back by itself, and this fails harmlessly.
    std::ignore = runAlone(u"ROLLBACK"_s);
}

void Database::commit() {
    finishTransaction();
    for (const auto& action : std::exchange(m_afterCommit, {}))
        action();
}

void Database::rollBack() {
    m_afterCommit.clear();
    abandonTransaction();
}

} // namespace sotto::sql
