#include "common/sql/table_copy.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>

namespace sotto::sql {
namespace {

/// One INSERT takes rows until it has either.
constexpr qsizetype ValuesPerInsert = 500;
constexpr qsizetype BytesPerInsert = qsizetype{1} << 20;

void insertRows(Database& to, const QString& head, qsizetype width, const QVariantList& values) {
    const QString row = u'(' + QStringList(width, u"?"_s).join(u',') + u')';
    to.expectAnswer(Database::Work::Bulk);
    QSqlQuery insert(QSqlDatabase::database(to.connectionName(), false));
    if (!insert.prepare(head + QStringList(values.size() / width, row).join(u',')))
        throw Failure(to.translate(insert.lastError()));
    for (const QVariant& value : values)
        insert.addBindValue(value);
    if (!insert.exec()) {
        const Error error = to.translate(insert.lastError());
        // In a failed transaction the statement could not free itself, and Qt would print a warning.
        std::ignore = to.runAlone(u"ROLLBACK"_s);
        throw Failure(error);
    }
}

/// PostgreSQL's driver gives unsigned numbers, which SQLite's binds as text; and that one gives an empty blob
/// as a null array, which both bind as NULL. No column that is copied holds a NULL.
QVariant portable(const QVariant& value) {
    if (value.typeId() == QMetaType::ULongLong)
        return value.toLongLong();
    return value.typeId() == QMetaType::QByteArray && value.toByteArray().isEmpty() ? ""_ba : value;
}

} // namespace

void copyTable(Database& from, Database& to, const QString& table, const QString& columns) {
    const QString head = u"INSERT INTO %1 (%2) VALUES "_s.arg(table, columns);
    const qsizetype width = columns.count(u',') + 1;
    QSqlQuery rows(QSqlDatabase::database(from.connectionName(), false));
    rows.setForwardOnly(true);
    from.expectAnswer(Database::Work::Bulk);
    QVariantList values;
    qsizetype bytes = 0;
    for (bool more = rows.exec(u"SELECT %1 FROM %2"_s.arg(columns, table)); more;) {
        more = rows.next();
        for (int column = 0; more && column < width; ++column) {
            const QVariant& value = values.emplace_back(portable(rows.value(column)));
            bytes += value.typeId() == QMetaType::QByteArray ? value.toByteArray().size() : 0;
        }
        if (!values.empty() && (!more || values.size() >= ValuesPerInsert || bytes >= BytesPerInsert)) {
            insertRows(to, head, width, std::exchange(values, {}));
            bytes = 0;
            from.expectAnswer(Database::Work::Bulk);
        }
    }
    if (rows.lastError().isValid())
        throw Failure(from.translate(rows.lastError()));
}

} // namespace sotto::sql
