#include "server/storage/postgres/postgres_statement.h"

#include "common/base/literals.h"

namespace sotto::server {
namespace {

/// Qt would bind a null array or string as NULL.
QVariant variantOf(const sql::Argument& argument) {
    if (const auto* bytes = std::get_if<ByteView>(&argument))
        return bytes->isEmpty() ? ""_ba : bytes->toByteArray();
    if (const auto* words = std::get_if<QStringView>(&argument))
        return words->isEmpty() ? u""_s : words->toString();
    const auto* number = std::get_if<qint64>(&argument);
    return number != nullptr ? *number : QVariant();
}

} // namespace

PostgresStatement::PostgresStatement(const QSqlDatabase& connection, const QString& statement, bool streams,
                                     Translation translate)
    : m_query(connection), m_translate(std::move(translate)) {
    m_query.setForwardOnly(streams);
    if (!m_query.prepare(statement))
        throw sql::Failure(m_translate(m_query.lastError()));
}

void PostgresStatement::run(std::span<const sql::Argument> arguments) {
    int position = 0;
    for (const sql::Argument& argument : arguments)
        m_query.bindValue(position++, variantOf(argument));
    if (!m_query.exec())
        fail();
}

bool PostgresStatement::next() {
    if (m_query.next())
        return true;
    if (m_query.lastError().isValid())
        fail();
    return false;
}

void PostgresStatement::fail() {
    const Error error = m_translate(m_query.lastError());
    m_query.finish();
    throw sql::Failure(error);
}

} // namespace sotto::server
