#include "server/storage/sqlite/sqlite_store.h"

#include "server/storage/disk.h"
#include "server/storage/sqlite/envelope_salvage.h"

#include <QFile>

#include <algorithm>

namespace sotto::server {
namespace {

// Each migration has its twin in postgres_schema.h.
constexpr std::array FirstServerSchema{
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID",
    "CREATE TABLE runs (run INTEGER PRIMARY KEY, last_commit INTEGER NOT NULL)",
    "CREATE TABLE invites (id INTEGER PRIMARY KEY AUTOINCREMENT, token_hash BLOB NOT NULL UNIQUE,"
    " uses_left INTEGER NOT NULL, expires_at INTEGER NOT NULL)",
    "CREATE TABLE accounts (id INTEGER PRIMARY KEY AUTOINCREMENT, account BLOB NOT NULL UNIQUE,"
    " name TEXT NOT NULL UNIQUE, list_number INTEGER NOT NULL, device_list BLOB NOT NULL)",
    "CREATE TABLE devices (mailbox INTEGER PRIMARY KEY AUTOINCREMENT,"
    " account INTEGER NOT NULL REFERENCES accounts, device INTEGER NOT NULL, key_hash BLOB NOT NULL UNIQUE,"
    " UNIQUE (account, device))",
    "CREATE TABLE removed_accounts (account BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE removed_keys (key_hash BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE signed_prekeys (mailbox INTEGER NOT NULL REFERENCES devices ON DELETE CASCADE,"
    " suite INTEGER NOT NULL, hash BLOB NOT NULL, record BLOB NOT NULL, PRIMARY KEY (mailbox, suite))",
    "CREATE TABLE one_time_prekeys (id INTEGER PRIMARY KEY,"
    " mailbox INTEGER NOT NULL REFERENCES devices ON DELETE CASCADE, suite INTEGER NOT NULL,"
    " prekey BLOB NOT NULL)",
    "CREATE INDEX one_time_prekeys_by_owner ON one_time_prekeys (mailbox, suite)",
    "CREATE TABLE envelopes (id INTEGER PRIMARY KEY, mailbox INTEGER NOT NULL, sender INTEGER NOT NULL,"
    " stored_at INTEGER NOT NULL, envelope BLOB NOT NULL)",
    "CREATE INDEX envelopes_by_mailbox ON envelopes (mailbox)",
    "CREATE TABLE link_slots (id BLOB PRIMARY KEY,"
    " account INTEGER NOT NULL UNIQUE REFERENCES accounts ON DELETE CASCADE, expires_at INTEGER NOT NULL)",
    "CREATE TABLE link_notes (slot BLOB NOT NULL REFERENCES link_slots ON DELETE CASCADE,"
    " step INTEGER NOT NULL, note BLOB NOT NULL, PRIMARY KEY (slot, step))",
    "CREATE TABLE files (id BLOB PRIMARY KEY, owner INTEGER NOT NULL, size INTEGER NOT NULL,"
    " chunks INTEGER NOT NULL, complete INTEGER NOT NULL, touched_at INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX files_by_owner ON files (owner, size)",
};
constexpr std::array SecondServerSchema{
    "CREATE TABLE steps (mailbox INTEGER PRIMARY KEY, number BLOB NOT NULL, seen_at BLOB NOT NULL)",
    "INSERT INTO steps SELECT mailbox, zeroblob(8), zeroblob(8) FROM devices",
    "CREATE TABLE former_lists (account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,"
    " device INTEGER NOT NULL, list_number INTEGER NOT NULL, device_list BLOB NOT NULL,"
    " PRIMARY KEY (account, device))",
    "CREATE TABLE removed_lists (account BLOB NOT NULL, device INTEGER NOT NULL, sender INTEGER NOT NULL,"
    " device_list BLOB NOT NULL, PRIMARY KEY (account, device))",
    "ALTER TABLE files ADD COLUMN held INTEGER NOT NULL DEFAULT 0",
    "CREATE TABLE file_readers (file BLOB NOT NULL REFERENCES files ON DELETE CASCADE,"
    " account BLOB NOT NULL, released INTEGER NOT NULL, PRIMARY KEY (file, account)) WITHOUT ROWID",
    "CREATE TABLE slots (id BLOB PRIMARY KEY, value BLOB NOT NULL, filler BLOB NOT NULL) WITHOUT ROWID",
    "CREATE INDEX slots_by_filler ON slots (filler)",
    "CREATE TABLE team_records (place INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, digest BLOB NOT NULL, "
    "record BLOB NOT NULL)",
    "CREATE TABLE team_roles (account BLOB PRIMARY KEY, role INTEGER NOT NULL, name TEXT NOT NULL, nominee "
    "BLOB NOT NULL, due INTEGER NOT NULL)",
    "CREATE INDEX team_roles_by_role ON team_roles (role)",
    "CREATE INDEX team_roles_by_name ON team_roles (name)",
    "CREATE TABLE team_invites (id BLOB PRIMARY KEY, inviter BLOB NOT NULL, name TEXT NOT NULL,"
    " expires_at INTEGER NOT NULL, state INTEGER NOT NULL)",
    "CREATE TABLE log_nodes (id INTEGER PRIMARY KEY, hash BLOB NOT NULL)",
    "CREATE TABLE log_labels (bucket INTEGER NOT NULL, label BLOB NOT NULL, leaf BLOB NOT NULL, PRIMARY KEY "
    "(bucket, label)) WITHOUT ROWID",
    "CREATE TABLE log_branches (id INTEGER PRIMARY KEY, hashes BLOB NOT NULL)",
    "CREATE TABLE log_salts (account BLOB PRIMARY KEY, salt BLOB NOT NULL) WITHOUT ROWID",
    "CREATE TABLE recoveries (account BLOB PRIMARY KEY, recovery_key BLOB NOT NULL, device_list BLOB NOT "
    "NULL, sealed_identity BLOB NOT NULL, contested_at INTEGER NOT NULL, used INTEGER NOT NULL)",
    "CREATE INDEX recoveries_by_key ON recoveries (recovery_key)",
    "CREATE TABLE backups (account BLOB NOT NULL, number INTEGER NOT NULL, made_at INTEGER NOT NULL, "
    "dropped_at INTEGER NOT NULL, root BLOB NOT NULL, PRIMARY KEY (account, number))",
    "CREATE INDEX backups_dropped ON backups (dropped_at) WHERE dropped_at > 0",
    "CREATE TABLE backup_parts (account BLOB NOT NULL, id BLOB NOT NULL, dropped_at INTEGER NOT NULL, charge "
    "INTEGER NOT NULL, sealed "
    "BLOB NOT NULL, PRIMARY KEY (account, id))",
    "CREATE INDEX backup_parts_dropped ON backup_parts (dropped_at) WHERE dropped_at > 0",
    "CREATE INDEX backup_parts_uncommitted ON backup_parts (account) WHERE dropped_at < 0",
    "CREATE TABLE rooms (id BLOB NOT NULL PRIMARY KEY, owner BLOB NOT NULL, flags INTEGER NOT NULL, "
    "last_place INTEGER NOT NULL, last_change INTEGER NOT NULL, lamport INTEGER NOT NULL, stored_at INTEGER "
    "NOT NULL)",
    "CREATE TABLE room_members (room BLOB NOT NULL, account BLOB NOT NULL, role INTEGER NOT NULL, since "
    "INTEGER NOT NULL, until INTEGER NOT NULL, PRIMARY KEY (room, account))",
    "CREATE INDEX room_members_by_account ON room_members (account, room)",
    "CREATE TABLE room_entries (room BLOB NOT NULL, place INTEGER NOT NULL, id BLOB NOT NULL UNIQUE, kind "
    "INTEGER NOT NULL, author BLOB NOT NULL, signer BLOB NOT NULL, subject BLOB NOT NULL, stored_at INTEGER "
    "NOT NULL, expires_at INTEGER NOT NULL, header BLOB NOT NULL, signature BLOB NOT NULL, body BLOB NOT "
    "NULL, PRIMARY KEY (room, place))",
    "CREATE INDEX room_changes ON room_entries (room, place) WHERE kind >= 16",
    "CREATE INDEX room_entries_by_subject ON room_entries (subject, kind, room)",
    "CREATE INDEX room_entries_expiring ON room_entries (expires_at) WHERE expires_at > 0",
    "CREATE TABLE room_signers (hash BLOB NOT NULL PRIMARY KEY, name TEXT NOT NULL, device_list BLOB NOT "
    "NULL)",
    "CREATE TABLE room_usage (account BLOB NOT NULL PRIMARY KEY, bytes INTEGER NOT NULL)",
    // They are of suite 1.
    "DELETE FROM one_time_prekeys",
    "DELETE FROM signed_prekeys",
};
constexpr std::array<sql::Migration, 2> ServerMigrations{FirstServerSchema, SecondServerSchema};

constexpr qint64 SmallestDatabase = 512;
/// Smaller changes in the free space leave the limit on growth as it is.
constexpr qint64 GrowthLimitStep = qint64{1} << 20;

} // namespace

Result<std::unique_ptr<SqliteStore>> SqliteStore::open(const QString& path, qint64 maxSize) {
    auto database = sql::Database::openSqlite(path, ServerApplicationId, ServerMigrations);
    if (!database)
        return database.error();
    // The log grows while a backup reads, and would otherwise keep that size.
    if (const auto limited = (*database)->runAlone(u"PRAGMA journal_size_limit = 16777216"_s); !limited)
        return limited.error();
    return std::unique_ptr<SqliteStore>(new SqliteStore(*std::move(database), path, maxSize));
}

Result<std::unique_ptr<SqliteStore>> SqliteStore::openExisting(const QString& path, qint64 maxSize) {
    // SQLite would take a smaller file for a new one, and delete the log beside it. And only a database
    // without tables opens without migrations.
    if (QFile(path).size() < SmallestDatabase || sql::Database::openSqlite(path, ServerApplicationId, {}))
        return ErrorCode::Damaged;
    return open(path, maxSize);
}

SqliteStore::SqliteStore(std::unique_ptr<sql::Database> database, QString path, qint64 maxSize)
    : m_database(std::move(database)), m_mailboxes(*m_database), m_path(std::move(path)), m_maxSize(maxSize) {
}

Result<> SqliteStore::read(const std::function<void()>& body) {
    return m_database->read([&] {
        body();
        return Result<>();
    });
}

Result<> SqliteStore::write(const std::function<void()>& body) {
    auto result = m_database->write([&]() -> Result<> {
        limitGrowth();
        m_changesBefore = changeCount();
        body();
        steps().finishTransaction();
        return {};
    });
    forgetUnwrittenSteps();
    m_mailboxes.endTransaction(static_cast<bool>(result));
    if (!result)
        m_growthLimit.reset();
    return result;
}

bool SqliteStore::hasChanges() {
    return changeCount() != m_changesBefore;
}

void SqliteStore::scrubAfterCommit() {
    // If this fails, the log is overwritten in the course of later commits.
    m_database->afterCommit([this] { std::ignore = m_database->checkpoint(); });
}

qint64 SqliteStore::size() {
    return QFile(m_path).size() + QFile(m_path + u"-wal"_s).size();
}

qint64 SqliteStore::lastId(const QString& table, const QString& /*column*/) {
    return m_database->integer("SELECT seq FROM sqlite_sequence WHERE name = ?", table).value_or(0);
}

void SqliteStore::setLastId(const QString& table, const QString& /*column*/, qint64 id) {
    m_database->execute("DELETE FROM sqlite_sequence WHERE name = ?", table);
    m_database->execute("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)", table, id);
}

/// Only a cluster can have mail for a device that is gone, and only its sweep deletes that.
void SqliteStore::finishCopy() {
    m_database->execute("DELETE FROM envelopes WHERE mailbox NOT IN (SELECT mailbox FROM devices)");
}

Result<> SqliteStore::copyTo(const QString& path) {
    return m_database->runAlone(u"VACUUM INTO '%1'"_s.arg(QString(path).replace(u'\'', u"''"_s)));
}

Result<> SqliteStore::checkIntegrity() {
    return m_database->read([this]() -> Result<> {
        auto rows = m_database->query("PRAGMA integrity_check(1)");
        return rows.next() && rows.text(0) == "ok"_L1 ? Result<>() : ErrorCode::Damaged;
    });
}

Result<> SqliteStore::checkEnvelopes() {
    return m_database->read(
        [this] { return allEnvelopesAreSound(*m_database) ? Result<>() : ErrorCode::Damaged; });
}

Result<qint64> SqliteStore::salvageTo(const QString& path) {
    const auto opened = open(path);
    if (!opened)
        return opened.error();
    SqliteStore& copy = **opened;
    std::optional<Result<>> written;
    qint64 lost = 0;
    // SQLite fails the end of a transaction that has met damage, so only the copy's outcome counts.
    const auto ended = read([&] {
        written = copy.write([&] {
            copy.copyTablesFrom(*this, {"runs"_L1, "envelopes"_L1});
            lost = salvageEnvelopes(*m_database, *copy.m_database);
        });
    });
    const Result<> outcome = written.value_or(ended);
    return outcome ? Result<qint64>(lost) : outcome.error();
}

qint64 SqliteStore::changeCount() {
    return m_database->integer("SELECT total_changes()").value_or(0);
}

/// A page limit, unlike a test of the free space alone, lets SQLite go on filling the pages that it has
/// freed.
void SqliteStore::limitGrowth() {
    const qint64 allowed = std::min(m_maxSize, QFile(m_path).size() + spaceAbove(DatabaseReserve, m_path));
    if (m_growthLimit && std::abs(allowed - *m_growthLimit) < GrowthLimitStep)
        return;
    m_growthLimit = allowed;
    const qint64 pageSize = std::max<qint64>(m_database->integer("PRAGMA page_size").value_or(0), 1);
    const qint64 pages = std::clamp<qint64>(allowed / pageSize, 1, std::numeric_limits<std::int32_t>::max());
    if (const auto set = m_database->runAlone(u"PRAGMA max_page_count = %1"_s.arg(pages)); !set)
        throw sql::Failure(set.error());
}

} // namespace sotto::server
