#pragma once

// Standard streams. Nothing that another person wrote reaches them as a control character.

#include "common/base/bytes.h"

#include <QJsonObject>

namespace sotto::cli {

/// Control characters, except line feed and tab, and direction overrides become \uXXXX.
QString escapeControls(const QString& text);
QString toJsonLine(const QJsonObject& object);

/// False, after saying so, unless all of it was written.
[[nodiscard]] bool printOutput(const QString& text);
/// One line.
void printError(const QString& line);
/// One line on standard error that is no error.
void printNotice(const QString& line);
/// The same, only on a terminal.
void printProgress(const QString& line);

} // namespace sotto::cli
