#include "common/sql/table_copy.h"

namespace sotto::sql {
namespace {

/// One INSERT takes rows until it has either.
constexpr qsizetype ValuesPerInsert = 500;
constexpr qsizetype BytesPerInsert = qsizetype{1} << 20;

void insertRows(Database& to, const QString& head, qsizetype width, const QVariantList& values) {
    const QString row = u'(' + QStringList(width, u"?"_s).join(u',') + u')';
    to.expectAnswer(Database::Work::Bulk);
    const auto insert = to.prepare(head + QStringList(values.size() / width, row).join(u','));
    try {
        insert->runWith(values);
    } catch (const Failure&) {
        // In a failed transaction of PostgreSQL the statement could not free itself, and Qt would print a
        // warning.
        std::ignore = to.runAlone(u"ROLLBACK"_s);
        throw;
    }
}

} // namespace

void copyTable(Database& from, Database& to, const QString& table, const QString& columns) {
    const QString head = u"INSERT INTO %1 (%2) VALUES "_s.arg(table, columns);
    const qsizetype width = columns.count(u',') + 1;
    from.expectAnswer(Database::Work::Bulk);
    const auto rows = from.prepareStream(u"SELECT %1 FROM %2"_s.arg(columns, table));
    rows->run({});
    QVariantList values;
    qsizetype bytes = 0;
    for (bool more = true; more;) {
        more = rows->next();
        for (int column = 0; more && column < width; ++column) {
            const QVariant& value = values.emplace_back(rows->value(column));
            bytes += value.typeId() == QMetaType::QByteArray ? value.toByteArray().size() : 0;
        }
        if (!values.empty() && (!more || values.size() >= ValuesPerInsert || bytes >= BytesPerInsert)) {
            insertRows(to, head, width, std::exchange(values, {}));
            bytes = 0;
            from.expectAnswer(Database::Work::Bulk);
        }
    }
}

} // namespace sotto::sql
