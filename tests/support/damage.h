#pragma once

// Faults of a disk, made in an SQLite file that no program has open.

#include <QByteArray>
#include <QString>

namespace sotto::test {

inline constexpr qsizetype DatabasePageSize = 4096;

QByteArray readWhole(const QString& path);
void writeWhole(const QString& path, const QByteArray& bytes);

/// Flips one bit in the middle of the first place, or of every place, where the file holds `value`.
/// Returns how many it flipped.
int flipBitIn(const QString& file, const QByteArray& value, bool everywhere = false);
/// Zeroes the page at the root of a table or an index.
void zeroRootOf(const QString& file, const QString& tree);

} // namespace sotto::test
