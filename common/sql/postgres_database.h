#pragma once

#include "common/sql/database.h"
#include "common/sql/postgres_address.h"

namespace sotto::sql {

/// A connection to PostgreSQL that comes back by itself. A transaction fails with Unreachable if there is no
/// connection; a write() that fails so may have been committed all the same.
class PostgresDatabase final : public Database {
public:
    /// Makes or upgrades the tables, once however many connect together. A schema that holds another
    /// application's tables, or a newer version, is refused untouched. `setUp` runs on each new connection.
    static Result<std::unique_ptr<PostgresDatabase>> open(PostgresAddress address, std::int32_t applicationId,
                                                          std::span<const Migration> migrations,
                                                          QString setUp = {});
    ~PostgresDatabase() override;

    bool isConcurrent() const override { return true; }
    Error translate(const QSqlError& error) const override;
    /// How often it has connected. The server may be another one each time.
    int connectionCount() const { return m_connectionCount; }

private:
    PostgresDatabase(PostgresAddress address, QString setUp)
        : m_address(std::move(address)), m_setUp(std::move(setUp)) {}

    void begin(Access access) override;
    void finishTransaction() override;
    void abandonTransaction() override;
    Error explained(const Error& error) const override { return error; }

    bool isOpen() const;
    void connect();
    void hangUp();
    void require(const QString& statement);
    Result<> upgrade(std::int32_t applicationId, std::span<const Migration> migrations);

    PostgresAddress m_address;
    QString m_setUp;
    bool m_connected = false;
    int m_connectionCount = 0;
};

/// Numbers as the text of a PostgreSQL array.
QString arrayOf(std::span<const qint64> numbers);

} // namespace sotto::sql
