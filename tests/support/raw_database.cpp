#include "tests/support/raw_database.h"

#include "common/base/literals.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>

namespace sotto::test {

QVariantList runSql(const QString& file, const char* statement, const QVariantList& arguments) {
    const QString connection = u"raw"_s;
    QVariantList column;
    {
        QSqlDatabase database = QSqlDatabase::addDatabase(u"QSQLITE"_s, connection);
        database.setDatabaseName(file);
        database.open();
        QSqlQuery query(database);
        query.prepare(QString::fromUtf8(statement));
        for (const QVariant& argument : arguments)
            query.addBindValue(argument);
        if (!query.exec())
            qFatal("%s: %s", statement, qPrintable(query.lastError().text()));
        while (query.next())
            column.append(query.value(0));
    }
    QSqlDatabase::removeDatabase(connection);
    return column;
}

} // namespace sotto::test
