#pragma once

#include "common/sql/database.h"
#include "server/storage/postgres/postgres_address.h"
#include "server/storage/postgres/socket_deadline.h"

class QSqlError;
struct pg_conn;

namespace sotto::server {

/// A connection to PostgreSQL that comes back by itself. A transaction fails with Unreachable if there is no
/// connection, or a statement is not answered in time; a write() that fails so may have been committed all
/// the same.
class PostgresDatabase final : public sql::Database {
public:
    /// Makes or upgrades the tables, once however many connect together. A schema that holds another
    /// application's tables, or a newer version, is refused untouched. `setUp` runs on each new connection.
    static Result<std::unique_ptr<PostgresDatabase>> open(PostgresAddress address, std::int32_t applicationId,
                                                          std::span<const sql::Migration> migrations,
                                                          QString setUp = {});
    ~PostgresDatabase() override;

    bool isConcurrent() const override { return true; }
    std::unique_ptr<sql::Statement> prepare(const QString& statement) override {
        return prepare(statement, false);
    }
    std::unique_ptr<sql::Statement> prepareStream(const QString& statement) override {
        return prepare(statement, true);
    }
    Result<> runAlone(const QString& statement) override;
    void expectAnswer(Work work) override;
    /// How often it has connected. The server may be another one each time.
    int connectionCount() const { return m_connectionCount; }

private:
    PostgresDatabase(PostgresAddress address, QString setUp)
        : m_address(std::move(address)), m_setUp(std::move(setUp)) {}

    void begin(Access access) override;
    void finishTransaction() override;
    void abandonTransaction() override;
    Error explained(const Error& error) const override { return error; }

    std::unique_ptr<sql::Statement> prepare(const QString& statement, bool streams);
    Error translate(const QSqlError& error) const;
    bool isOpen() const;
    void connect();
    void checkPrivacy(const pg_conn* connection) const;
    void hangUp();
    void require(const QString& statement);
    Result<> upgrade(std::int32_t applicationId, std::span<const sql::Migration> migrations);

    const QString m_name = u"sotto-%1"_s.arg(reinterpret_cast<quintptr>(this));
    PostgresAddress m_address;
    QString m_setUp;
    SocketDeadline m_deadline;
    /// The longest kind of work in the open transaction.
    Work m_work = Work::Ordinary;
    bool m_connected = false;
    int m_connectionCount = 0;
};

} // namespace sotto::server
