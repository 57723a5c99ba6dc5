#pragma once

#include <QString>

namespace sotto::bench {

inline constexpr qint64 Mebibyte = qint64{1024} * 1024;

/// Writes and syncs a file in which no mebibyte equals another.
void writeSampleFile(const QString& path, qint64 mebibytes);
/// Throws Failure unless both files hold the same bytes.
void ensureSameContent(const QString& one, const QString& other);

} // namespace sotto::bench
