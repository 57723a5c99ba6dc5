#pragma once

#include "common/base/secret.h"

#include <QString>

#include <chrono>
#include <optional>

namespace sotto::platform {

// Descriptors, as QFile takes them.
inline constexpr int StandardInput = 0;
inline constexpr int StandardOutput = 1;
inline constexpr int StandardError = 2;

bool isTerminal(int descriptor);
/// Of the terminal on standard error, or 80.
int terminalColumns();

/// Waits for some bytes of standard input, and takes no more than it returns. Empty at its end.
QByteArray readInput(qsizetype most);
/// Whether readInput() would not wait, now or within `patience`.
bool hasInput(std::chrono::milliseconds patience);
/// Where standard input stands, if it is an ordinary file.
std::optional<qint64> inputPosition();
void seekInput(qint64 position);

/// Whether the user can be asked, wherever the standard streams lead.
bool canAskUser();
/// Reads a line without showing it.
SecretBytes askHidden(const QString& prompt);

} // namespace sotto::platform
