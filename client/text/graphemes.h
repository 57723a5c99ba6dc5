// Characters as the eye counts them (UAX #29), and emoji (UTS #51).
#pragma once

#include <QList>
#include <QString>

namespace sotto::text {

/// The first `most` of them.
QList<QStringView> graphemesOf(QStringView text, qsizetype most);

/// As much of the start as fits into `units` without splitting one.
QStringView startOf(QStringView text, qsizetype units);

/// Whether this one grapheme shows as a picture. That includes emoji that are newer than ICU.
bool isEmoji(QStringView grapheme);

/// The same for each way in which keyboards write one emoji: with or without the selector that asks for
/// colour.
QString emojiKey(QStringView emoji);

} // namespace sotto::text
