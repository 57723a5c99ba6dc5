#include "client/platform/console.h"

#include <QFile>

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

QByteArray readInput(qsizetype most) {
    QByteArray bytes(most, Qt::Uninitialized);
    bytes.truncate(
        std::max<qsizetype>(0, TEMP_FAILURE_RETRY(::read(STDIN_FILENO, bytes.data(), bytes.size()))));
    return bytes;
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
