#include "server/storage/postgres/postgres_store.h"

#include "server/storage/postgres/postgres_schema.h"

namespace sotto::server {
namespace {

/// The statistics of a queue are always out of date, so each statement is planned once, by its indexes.
constexpr auto PlannerSettings = "SET plan_cache_mode = force_generic_plan; SET jit = off; "
                                 "SET enable_seqscan = off; SET enable_bitmapscan = off; "
                                 "SET enable_hashjoin = off; SET enable_mergejoin = off; "
                                 "SET max_parallel_workers_per_gather = 0"_L1;

constexpr auto NoTables = "the tables of Sotto are missing"_L1;
constexpr auto RequireTables =
    "DO $$ BEGIN IF to_regclass('sotto_format') IS NULL OR to_regclass('settings') IS NULL "
    "THEN RAISE '%1'; END IF; END $$; "_L1;

} // namespace

/// A file's chunks are committed before its record counts them, and go when the record goes.
class PostgresStore::TableChunkStore final : public ChunkStore {
public:
    explicit TableChunkStore(PostgresStore& store) : m_store(store), m_database(*store.m_database) {}

    bool create(const FileRecord& /*file*/) override { return true; }
    qint64 count(const FileClaim& file) override { return file.layout.chunks(); }
    bool sync(const protocol::FileId& /*file*/) override { return true; }
    bool erase(const protocol::FileId& /*file*/) override { return true; }
    std::vector<protocol::FileId> all() override { return {}; }

    bool write(const FileClaim& /*file*/, const protocol::ChunkFrame& chunk) override {
        return static_cast<bool>(m_store.joinOrWrite([&] {
            m_database.execute("INSERT INTO chunks (file, number, sealed) VALUES (?, ?, ?) "
                               "ON CONFLICT (file, number) DO UPDATE SET sealed = excluded.sealed",
                               chunk.file, chunk.index, chunk.sealed);
        }));
    }

    Result<> read(const FileClaim& file, qint64 index, MutableBytes sealed) override {
        QByteArray found;
        const auto looked = m_store.joinOrRead([&] {
            auto rows =
                m_database.query("SELECT sealed FROM chunks WHERE file = ? AND number = ?", file.id, index);
            found = rows.next() ? rows.blob(0) : QByteArray();
        });
        if (!looked || found.size() != std::ssize(sealed))
            return looked ? Error{ErrorCode::UnknownFile, {}} : looked.error();
        std::memcpy(sealed.data(), found.constData(), sealed.size());
        return {};
    }

private:
    PostgresStore& m_store;
    sql::Database& m_database;
};

Result<std::unique_ptr<PostgresStore>> PostgresStore::open(const PostgresAddress& address) {
    auto database = PostgresDatabase::open(address, ServerApplicationId, PostgresMigrations, PlannerSettings);
    if (!database)
        return database.error();
    return std::unique_ptr<PostgresStore>(new PostgresStore(*std::move(database)));
}

Result<std::unique_ptr<PostgresStore>> PostgresStore::openExisting(const PostgresAddress& address) {
    auto database = PostgresDatabase::open(address, ServerApplicationId, PostgresMigrations,
                                           RequireTables.arg(NoTables) + PlannerSettings);
    if (!database)
        return database.error().detail.contains(NoTables) ? Error{ErrorCode::Damaged, {}} : database.error();
    return std::unique_ptr<PostgresStore>(new PostgresStore(*std::move(database)));
}

std::unique_ptr<ChunkStore> PostgresStore::chunkStore() {
    return std::make_unique<TableChunkStore>(*this);
}

Result<> PostgresStore::read(const std::function<void()>& body) {
    m_inTransaction = true;
    return endTransaction(m_database->read([&] {
        body();
        return Result<>();
    }));
}

Result<> PostgresStore::write(const std::function<void()>& body) {
    m_inTransaction = true;
    return endTransaction(m_database->write([&] {
        body();
        m_mailboxes.finishTransaction();
        steps().finishTransaction();
        return Result<>();
    }));
}

Result<> PostgresStore::joinOrRead(const std::function<void()>& body) {
    if (!m_inTransaction)
        return read(body);
    body();
    return {};
}

Result<> PostgresStore::joinOrWrite(const std::function<void()>& body) {
    return m_inTransaction ? joinOrRead(body) : write(body);
}

void PostgresStore::allowPauses() {
    m_database->expectAnswer(sql::Database::Work::Bulk);
    m_database->execute("SELECT set_config('idle_in_transaction_session_timeout', '0', true)");
}

Result<> PostgresStore::endTransaction(Result<> result) {
    m_inTransaction = false;
    m_changed = false;
    m_mailboxes.forgetTransaction();
    forgetUnwrittenSteps();
    return result;
}

bool PostgresStore::hasChanges() {
    return m_changed || m_mailboxes.hasChanges() ||
           m_database->integer("SELECT 1 WHERE pg_current_xact_id_if_assigned() IS NOT NULL").has_value();
}

qint64 PostgresStore::size() {
    return m_database->integer("SELECT pg_database_size(current_database())").value_or(0);
}

PostgresStore::Safeguards PostgresStore::safeguards() {
    auto rows = m_database->query("SELECT current_setting('fsync') = 'on', ssl, coalesce(inet_client_addr() "
                                  "= inet_server_addr(), true) "
                                  "FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
    return rows.next() ? Safeguards{rows.integer(0) != 0, rows.integer(1) != 0, rows.integer(2) != 0}
                       : Safeguards();
}

void PostgresStore::lock(qint64 name) {
    m_database->execute("SELECT pg_advisory_xact_lock(?::bigint)", name);
}

qint64 PostgresStore::lastId(const QString& table, const QString& column) {
    return m_database
        ->integer("SELECT pg_sequence_last_value(pg_get_serial_sequence(?, ?)::regclass)", table, column)
        .value_or(0);
}

void PostgresStore::setLastId(const QString& table, const QString& column, qint64 id) {
    m_database->execute("SELECT setval(pg_get_serial_sequence(?, ?), ?, false)", table, column, id + 1);
    // Only a value that was drawn counts as the last.
    m_database->execute("SELECT nextval(pg_get_serial_sequence(?, ?))", table, column);
}

void PostgresStore::finishCopy() {
    setLastId(u"envelopes"_s, u"id"_s, m_database->integer("SELECT max(id) FROM envelopes").value_or(0));
    setLastId(u"one_time_prekeys"_s, u"id"_s,
              m_database->integer("SELECT max(id) FROM one_time_prekeys").value_or(0));
    m_database->execute("INSERT INTO shares SELECT sender, coalesce(mailbox, 0), sum(length(envelope)) "
                        "FROM envelopes GROUP BY sender, ROLLUP (mailbox)");
}

} // namespace sotto::server
