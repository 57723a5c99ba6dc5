#pragma once

#include "server/storage/sqlite/sqlite_mailboxes.h"
#include "server/storage/store.h"

namespace sotto::server {

class SqliteStore final : public Store {
public:
    static constexpr qint64 AnySize = std::numeric_limits<qint64>::max();

    /// Creates the database if it is missing. A write that would grow it past `maxSize` bytes, or into the
    /// last free space on its disk, fails with DiskFull.
    static Result<std::unique_ptr<SqliteStore>> open(const QString& path, qint64 maxSize = AnySize);
    /// Creates nothing: fails with Damaged if the file is missing, empty or without tables.
    static Result<std::unique_ptr<SqliteStore>> openExisting(const QString& path, qint64 maxSize = AnySize);

    Result<> read(const std::function<void()>& body) override;
    Result<> write(const std::function<void()>& body) override;
    bool hasChanges() override;
    void scrubAfterCommit() override;
    Mailboxes& mailboxes() override { return m_mailboxes; }
    qint64 size() override;

    /// Writes one snapshot to `path`, which is missing or empty, without holding up other connections.
    Result<> copyTo(const QString& path);
    /// Reads every page. Fails with Damaged.
    Result<> checkIntegrity();
    /// Fails with Damaged if a row is no envelope for the device in whose mailbox it lies.
    Result<> checkEnvelopes();
    /// As copyTo(), but leaves out the envelopes that cannot be read, and gives their number. The copy has no
    /// history, so every client finds that the server went back, and sends again what is unconfirmed.
    /// Fails if any other table cannot be read.
    Result<qint64> salvageTo(const QString& path);

protected:
    sql::Database& database() override { return *m_database; }
    qint64 lastId(const QString& table, const QString& column) override;
    void setLastId(const QString& table, const QString& column, qint64 id) override;
    void finishCopy() override;

private:
    SqliteStore(std::unique_ptr<sql::Database> database, QString path, qint64 maxSize);

    qint64 changeCount();
    void limitGrowth();

    std::unique_ptr<sql::Database> m_database;
    SqliteMailboxes m_mailboxes;
    QString m_path;
    qint64 m_maxSize;
    qint64 m_changesBefore = 0;
    /// The size to which SQLite lets the database grow.
    std::optional<qint64> m_growthLimit;
};

} // namespace sotto::server
