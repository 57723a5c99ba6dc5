#pragma once

#include "server/storage/file_store.h"
#include "server/storage/postgres/news_table.h"
#include "server/storage/postgres/node_table.h"
#include "server/storage/postgres/part_table.h"
#include "server/storage/postgres/postgres_database.h"
#include "server/storage/postgres/postgres_mailboxes.h"

namespace sotto::server {

/// The store that the nodes of a cluster share.
class PostgresStore final : public Store {
public:
    /// What `check` wants to know of the database server.
    struct Safeguards {
        bool syncsToDisk = false;
        bool encrypted = false;
        bool onThisMachine = false;
    };

    /// Makes the tables if they are missing.
    static Result<std::unique_ptr<PostgresStore>> open(const PostgresAddress& address);
    /// Creates nothing: fails with Damaged if the tables are missing.
    static Result<std::unique_ptr<PostgresStore>> openExisting(const PostgresAddress& address);

    Result<> read(const std::function<void()>& body) override;
    Result<> write(const std::function<void()>& body) override;
    /// These two run `body` in the open transaction, or else in one of its own.
    Result<> joinOrRead(const std::function<void()>& body);
    Result<> joinOrWrite(const std::function<void()>& body);
    /// Lets the open transaction wait for other things, such as S3, between its statements.
    void allowPauses();
    bool hasChanges() override;
    void markChanged() override { m_changed = true; }
    /// PostgreSQL's vacuum and the admin's archive decide how long deleted rows last.
    void scrubAfterCommit() override {}
    Mailboxes& mailboxes() override { return m_mailboxes; }
    qint64 size() override;

    NodeTable nodes() { return NodeTable(*m_database); }
    NewsTable news() { return {*m_database, accounts()}; }
    PartTable parts() { return PartTable(*m_database); }
    /// The chunks that PostgreSQL itself holds. Its calls join the open transaction, or else each make their
    /// own. It must not outlive this store.
    std::unique_ptr<ChunkStore> chunkStore();
    Safeguards safeguards();
    int connectionCount() const { return m_database->connectionCount(); }

protected:
    sql::Database& database() override { return *m_database; }
    void lock(qint64 name) override;
    qint64 lastId(const QString& table, const QString& column) override;
    void setLastId(const QString& table, const QString& column, qint64 id) override;
    void finishCopy() override;

private:
    class TableChunkStore;

    explicit PostgresStore(std::unique_ptr<PostgresDatabase> database)
        : m_database(std::move(database)), m_mailboxes(*m_database) {}

    Result<> endTransaction(Result<> result);

    std::unique_ptr<PostgresDatabase> m_database;
    PostgresMailboxes m_mailboxes;
    bool m_inTransaction = false;
    bool m_changed = false;
};

} // namespace sotto::server
