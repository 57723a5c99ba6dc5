#include "client/platform/console.h"

#include <QFile>
#include <QSocketNotifier>

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace sotto::platform {

bool isTerminal(int descriptor) {
    return ::isatty(descriptor) != 0;
}

int terminalColumns() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool writeText(int descriptor, const QString& text) {
    const QByteArray bytes = text.toUtf8();
    for (QByteArrayView rest = bytes; !rest.isEmpty();) {
        const ssize_t put = ::write(descriptor, rest.data(), rest.size());
        if (put < 0 && errno != EINTR)
            return false;
        rest = rest.sliced(std::max<ssize_t>(put, 0));
    }
    return true;
}

QByteArray readInput(qsizetype most) {
    QByteArray bytes(most, Qt::Uninitialized);
    for (;;) {
        const ssize_t got = ::read(STDIN_FILENO, bytes.data(), bytes.size());
        if (got >= 0 || errno != EINTR) {
            bytes.truncate(std::max<ssize_t>(got, 0));
            return bytes;
        }
    }
}

bool hasInput(std::chrono::milliseconds patience) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return ::poll(&input, 1, static_cast<int>(patience.count())) > 0;
}

std::optional<qint64> inputPosition() {
    struct stat input{};
    if (::fstat(STDIN_FILENO, &input) != 0 || !S_ISREG(input.st_mode))
        return std::nullopt;
    return ::lseek(STDIN_FILENO, 0, SEEK_CUR);
}

void seekInput(qint64 position) {
    ::lseek(STDIN_FILENO, position, SEEK_SET);
}

void InputWatch::setEnabled(bool enabled) {
    if (m_notifier == nullptr && enabled) {
        auto* notifier = new QSocketNotifier(STDIN_FILENO, QSocketNotifier::Read, this);
        connect(notifier, &QSocketNotifier::activated, this, &InputWatch::ready);
        m_notifier = notifier;
    }
    if (auto* notifier = qobject_cast<QSocketNotifier*>(m_notifier))
        notifier->setEnabled(enabled);
}

bool canAskUser() {
    // Without a terminal getpass() would read standard input, which may be what the program works on.
    return QFile(QStringLiteral("/dev/tty")).open(QIODevice::ReadOnly);
}

SecretBytes askHidden(const QString& prompt) {
    SecretBytes line;
    if (char* typed = ::getpass(prompt.toUtf8().constData())) {
        line.append(ByteView(typed));
        wipe(typed, line.size());
    }
    return line;
}

} // namespace sotto::platform
