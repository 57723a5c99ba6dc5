#pragma once

#include <QVariant>

namespace sotto::test {

/// Runs one statement on an SQLite file, behind the back of the program that owns it, and returns the first
/// column of each row. A statement that fails ends the test.
QVariantList runSql(const QString& file, const char* statement, const QVariantList& arguments = {});

} // namespace sotto::test
