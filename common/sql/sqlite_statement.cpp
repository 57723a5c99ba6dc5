#include "common/sql/sqlite_statement.h"

#include "common/base/literals.h"

#include <sqlite3.h>

namespace sotto::sql {
namespace {

class SqliteStatement final : public Statement {
public:
    explicit SqliteStatement(sqlite3_stmt* statement) : m_statement(statement, sqlite3_finalize) {}

    void run(std::span<const Argument> arguments) override {
        finish();
        int position = 0;
        for (const Argument& argument : arguments) {
            if (bind(++position, argument) != SQLITE_OK)
                fail();
        }
        m_isAhead = step();
    }

    bool next() override { return std::exchange(m_isAhead, false) || (m_hasRow && step()); }

    void finish() override {
        m_isAhead = m_hasRow = false;
        sqlite3_reset(get());
    }

    qint64 integer(int column) const override { return sqlite3_column_int64(get(), column); }

    QByteArray blob(int column) const override {
        const auto* bytes = static_cast<const char*>(sqlite3_column_blob(get(), column));
        return {bytes, sqlite3_column_bytes(get(), column)};
    }

    QString text(int column) const override { return QString::fromUtf8(blob(column)); }

    QVariant value(int column) const override {
        switch (sqlite3_column_type(get(), column)) {
        case SQLITE_NULL: return {};
        case SQLITE_TEXT: return text(column);
        case SQLITE_BLOB: return blob(column);
        default: return integer(column);
        }
    }

    int changedRows() const override { return sqlite3_changes(sqlite3_db_handle(get())); }

private:
    sqlite3_stmt* get() const { return m_statement.get(); }

    /// A null pointer would stand for NULL.
    int bind(int position, const Argument& argument) {
        if (const auto* number = std::get_if<qint64>(&argument))
            return sqlite3_bind_int64(get(), position, *number);
        if (const auto* bytes = std::get_if<ByteView>(&argument))
            return sqlite3_bind_blob64(get(), position, bytes->isEmpty() ? "" : bytes->data(), bytes->size(),
                                       SQLITE_TRANSIENT);
        if (const auto* words = std::get_if<QStringView>(&argument)) {
            const QByteArray utf8 = words->toUtf8();
            return sqlite3_bind_text64(get(), position, utf8.constData(), utf8.size(), SQLITE_TRANSIENT,
                                       SQLITE_UTF8);
        }
        return sqlite3_bind_null(get(), position);
    }

    bool step() {
        const int outcome = sqlite3_step(get());
        m_hasRow = outcome == SQLITE_ROW;
        if (!m_hasRow && outcome != SQLITE_DONE)
            fail();
        return m_hasRow;
    }

    [[noreturn]] void fail() {
        const Error error = sqliteError(sqlite3_db_handle(get()));
        finish();
        throw Failure(error);
    }

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_statement;
    bool m_hasRow = false;
    /// run() has fetched a row that next() has yet to announce.
    bool m_isAhead = false;
};

} // namespace

Error sqliteError(sqlite3* connection) {
    if (connection == nullptr)
        return {ErrorCode::Storage, u"the database is not open"_s};
    switch (sqlite3_errcode(connection)) {
    case SQLITE_FULL: return {ErrorCode::DiskFull, {}};
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: return {ErrorCode::Damaged, {}};
    default: return {ErrorCode::Storage, QString::fromUtf8(sqlite3_errmsg(connection))};
    }
}

std::unique_ptr<Statement> prepareSqlite(sqlite3* connection, const QString& statement) {
    sqlite3_stmt* prepared = nullptr;
    if (connection == nullptr ||
        sqlite3_prepare_v3(connection, statement.toUtf8().constData(), -1, SQLITE_PREPARE_PERSISTENT,
                           &prepared, nullptr) != SQLITE_OK)
        throw Failure(sqliteError(connection));
    return std::make_unique<SqliteStatement>(prepared);
}

} // namespace sotto::sql
