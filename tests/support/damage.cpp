#include "tests/support/damage.h"

#include "tests/support/raw_database.h"

#include <QFile>

namespace sotto::test {

QByteArray readWhole(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void writeWhole(const QString& path, const QByteArray& bytes) {
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("%s cannot be written", qPrintable(path));
}

int flipBitIn(const QString& file, const QByteArray& value, bool everywhere) {
    QByteArray bytes = readWhole(file);
    int flipped = 0;
    for (qsizetype at = 0; (everywhere || flipped == 0) && (at = bytes.indexOf(value, at)) >= 0; ++flipped) {
        char& byte = bytes[at + value.size() / 2];
        byte = static_cast<char>(byte ^ 0x10);
    }
    writeWhole(file, bytes);
    return flipped;
}

void zeroRootOf(const QString& file, const QString& tree) {
    const qint64 root =
        runSql(file, "SELECT rootpage FROM sqlite_schema WHERE name = ?", {tree}).value(0).toLongLong();
    if (root == 0)
        qFatal("there is no %s", qPrintable(tree));
    writeWhole(file, readWhole(file).replace((root - 1) * DatabasePageSize, DatabasePageSize,
                                             QByteArray(DatabasePageSize, '\0')));
}

} // namespace sotto::test
