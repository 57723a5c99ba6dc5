#include "common/sql/database.h"

#include <QFileInfo>
#include <QScopeGuard>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QStorageInfo>

#include <atomic>

namespace sotto::sql {
namespace {

// https://sqlite.org/rescode.html
constexpr int SqliteCorrupt = 11;
constexpr int SqliteFull = 13;
constexpr int SqliteNotADatabase = 26;

constexpr int BusyTimeoutMs = 30'000;
/// A reader such as a backup can hold the log for minutes, and a checkpoint keeps writers out while it waits.
constexpr int CheckpointTimeoutMs = 100;

std::atomic<quint64> connectionsMade;

Error translateSqlite(const QSqlError& error) {
    switch (error.nativeErrorCode().toInt() & 0xff) {
    case SqliteFull: return {ErrorCode::DiskFull, {}};
    case SqliteCorrupt:
    case SqliteNotADatabase: return {ErrorCode::Damaged, {}};
    default:
        return {ErrorCode::Storage, error.databaseText().isEmpty() ? error.text() : error.databaseText()};
    }
}

/// SQLite gives its journal the permissions of the database file.
Result<> createForOwner(const QString& path) {
    QFile file(path);
    if (file.exists() ||
        file.open(QIODevice::WriteOnly | QIODevice::Append, QFile::ReadOwner | QFile::WriteOwner))
        return {};
    return Error{ErrorCode::Storage, file.errorString()};
}

} // namespace

Rows::~Rows() {
    m_query.finish();
}

bool Rows::next() {
    if (m_query.next())
        return true;
    if (m_query.lastError().isValid())
        throw Failure(translateSqlite(m_query.lastError()));
    return false;
}

qint64 Rows::integer(int column) const {
    return m_query.value(column).toLongLong();
}

QByteArray Rows::blob(int column) const {
    return m_query.value(column).toByteArray();
}

QString Rows::text(int column) const {
    return m_query.value(column).toString();
}

Database::Database() : m_connection(u"sotto-%1"_s.arg(++connectionsMade)) {}

Database::~Database() {
    m_statements.clear();
    QSqlDatabase::removeDatabase(m_connection);
}

/// The driver goes first, or each statement would try to free itself on a connection that is gone.
void Database::disconnect() {
    QSqlDatabase::removeDatabase(m_connection);
    m_statements.clear();
}

Error Database::translate(const QSqlError& error) const {
    return translateSqlite(error);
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
    QSqlDatabase connection = QSqlDatabase::addDatabase(u"QSQLITE"_s, m_connection);
    connection.setDatabaseName(name);
    connection.setConnectOptions(u"QSQLITE_BUSY_TIMEOUT=%1"_s.arg(BusyTimeoutMs));
    return connection.open() ? Result<>() : explained(translateSqlite(connection.lastError()));
}

void Database::swap(Database& other) noexcept {
    m_connection.swap(other.m_connection);
    m_folder.swap(other.m_folder);
    m_statements.swap(other.m_statements);
}

void Database::close() {
    m_statements.clear();
    QSqlDatabase::database(m_connection, false).close();
}

qint64 Database::rowCount() {
    const QSqlDatabase connection = QSqlDatabase::database(m_connection, false);
    qint64 total = 0;
    for (Rows tables =
             query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
         tables.next();) {
        QSqlQuery count(connection);
        if (!count.exec(u"SELECT count(*) FROM \"%1\""_s.arg(tables.text(0))) || !count.next())
            throw Failure(translate(count.lastError()));
        total += count.value(0).toLongLong();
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
    QSqlQuery query(QSqlDatabase::database(m_connection, false));
    if (!query.exec(u"PRAGMA wal_checkpoint(TRUNCATE)"_s) || !query.next())
        return explained(translate(query.lastError()));
    const bool busy = query.value(0).toBool();
    return busy ? Error{ErrorCode::Storage, u"another program is reading the database"_s} : Result<>();
}

Result<> Database::runAlone(const QString& statement) {
    expectAnswer(Work::Ordinary);
    QSqlQuery query(QSqlDatabase::database(m_connection, false));
    return query.exec(statement) ? Result<>() : explained(translate(query.lastError()));
}

QSqlQuery& Database::run(const char* statement, std::initializer_list<QVariant> arguments) {
    expectAnswer(Work::Ordinary);
    std::unique_ptr<QSqlQuery>& query = m_statements[statement];
    if (!query) {
        auto prepared = std::make_unique<QSqlQuery>(QSqlDatabase::database(m_connection, false));
        // PostgreSQL's driver drops the rest of a forward-only result when another statement runs.
        prepared->setForwardOnly(!isConcurrent());
        if (!prepared->prepare(QString::fromLatin1(statement)))
            throw Failure(translate(prepared->lastError()));
        query = std::move(prepared);
    }
    int position = 0;
    for (const QVariant& value : arguments)
        query->bindValue(position++, value);
    if (!query->exec()) {
        const Error error = translate(query->lastError());
        query->finish();
        throw Failure(error);
    }
    return *query;
}

int Database::finish(QSqlQuery& query) {
    const int changed = query.numRowsAffected();
    query.finish();
    return changed;
}

qint64 Database::insertedRow(QSqlQuery& query) {
    const qint64 row = query.lastInsertId().toLongLong();
    query.finish();
    return row;
}

/// SQLite reports a full disk as a plain I/O error when it is the log's index that cannot grow.
Error Database::explained(const Error& error) const {
    constexpr qint64 IndexPageSize = qint64{32} * 1024;
    if (error.code != ErrorCode::Storage || m_folder.isEmpty())
        return error;
    const QStorageInfo disk(m_folder);
    return disk.isValid() && disk.bytesAvailable() < IndexPageSize ? Error{ErrorCode::DiskFull, {}} : error;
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
