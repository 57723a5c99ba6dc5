#pragma once

#include "common/base/secret.h"

#include <QObject>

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

/// As UTF-8, or as a console wants it. On failure qt_error_string() has the reason.
bool writeText(int descriptor, const QString& text);

/// Waits for some bytes of standard input, and takes no more than it returns. Empty at its end.
QByteArray readInput(qsizetype most);
/// Whether readInput() would not wait, now or within `patience`.
bool hasInput(std::chrono::milliseconds patience);
/// Where standard input stands, if it is an ordinary file.
std::optional<qint64> inputPosition();
void seekInput(qint64 position);

/// While it is enabled, which at first it is not, it signals again and again that readInput() would not wait.
class InputWatch : public QObject {
    Q_OBJECT

public:
    explicit InputWatch(QObject* parent = nullptr) : QObject(parent) {}

    void setEnabled(bool enabled);

Q_SIGNALS:
    void ready();

private:
    /// The system's kind of notifier, made when it is first enabled.
    QObject* m_notifier = nullptr;
};

/// Whether the user can be asked, wherever the standard streams lead.
bool canAskUser();
/// Reads a line without showing it.
SecretBytes askHidden(const QString& prompt);

} // namespace sotto::platform
