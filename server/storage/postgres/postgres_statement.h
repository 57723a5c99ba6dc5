#pragma once

#include "common/sql/statement.h"

#include <QSqlError>
#include <QSqlQuery>

#include <functional>

namespace sotto::server {

class PostgresStatement final : public sql::Statement {
public:
    using Translation = std::function<Error(const QSqlError&)>;

    /// The driver drops the rest of a streamed result when another statement runs.
    PostgresStatement(const QSqlDatabase& connection, const QString& statement, bool streams,
                      Translation translate);

    void run(std::span<const sql::Argument> arguments) override;
    bool next() override;
    void finish() override { m_query.finish(); }

    qint64 integer(int column) const override { return m_query.value(column).toLongLong(); }
    QByteArray blob(int column) const override { return m_query.value(column).toByteArray(); }
    QString text(int column) const override { return m_query.value(column).toString(); }
    QVariant value(int column) const override { return m_query.value(column); }

    int changedRows() const override { return m_query.numRowsAffected(); }

private:
    [[noreturn]] void fail();

    QSqlQuery m_query;
    Translation m_translate;
};

} // namespace sotto::server
