#include "client/platform/console.h"
#include "client/platform/windows/native.h"
#include "common/base/literals.h"

#include <QSemaphore>
#include <QThread>
#include <QWinEventNotifier>

namespace sotto::platform {
namespace {

constexpr DWORD InputPortion = 1 << 16;
constexpr char16_t TypedEnd = 0x1a;

HANDLE inputHandle() {
    return ::GetStdHandle(STD_INPUT_HANDLE);
}

/// Asked once, because a question about a pipe waits while another thread reads it.
DWORD inputType() {
    static const DWORD type = ::GetFileType(inputHandle());
    return type;
}

bool isInputAFile() {
    return inputType() == FILE_TYPE_DISK;
}

QByteArray waitForBytes(DWORD most) {
    QByteArray bytes(most, Qt::Uninitialized);
    DWORD got = 0;
    // A pipe also passes on writes of no bytes, which are not its end.
    while (::ReadFile(inputHandle(), bytes.data(), most, &got, nullptr) && got == 0 &&
           ::PeekNamedPipe(inputHandle(), nullptr, 0, nullptr, nullptr, nullptr)) {
    }
    bytes.truncate(got);
    return bytes;
}

QByteArray waitForTypedLine() {
    QString line(InputPortion / 4, Qt::Uninitialized);
    DWORD got = 0;
    ::ReadConsoleW(inputHandle(), line.data(), static_cast<DWORD>(line.size()), &got, nullptr);
    line.truncate(got);
    return line.startsWith(TypedEnd) ? QByteArray() : line.replace("\r\n"_L1, "\n"_L1).toUtf8();
}

/// Windows cannot wait until a pipe or a console has something to read, so a thread reads one portion ahead,
/// and only when asked. A file is always ready.
class InputReader {
public:
    /// It is never destroyed, because its thread may be waiting when the program ends.
    static InputReader& instance() {
        static InputReader& reader = *new InputReader;
        return reader;
    }

    /// An event that is set while take() would not wait.
    HANDLE ask() {
        if (!isInputAFile() && !std::exchange(m_isAsked, true))
            m_requests.release();
        return m_ready;
    }

    QByteArray take(qsizetype most) {
        if (isInputAFile())
            return waitForBytes(static_cast<DWORD>(most));
        ::WaitForSingleObject(ask(), INFINITE);
        QByteArray bytes = m_portion.left(most);
        m_portion.remove(0, bytes.size());
        // The end stays ready.
        if (m_portion.isEmpty() && !bytes.isEmpty()) {
            ::ResetEvent(m_ready);
            m_isAsked = false;
            if (isWatched)
                ask();
        }
        return bytes;
    }

    bool isWatched = false;

private:
    InputReader() {
        QThread::create([this] {
            for (;;) {
                m_requests.acquire();
                m_portion = isTerminal(StandardInput) ? waitForTypedLine() : waitForBytes(InputPortion);
                ::SetEvent(m_ready);
            }
        })->start();
    }

    HANDLE m_ready = ::CreateEventW(nullptr, TRUE, isInputAFile(), nullptr);
    QSemaphore m_requests;
    bool m_isAsked = false;
    /// The thread's from a request until m_ready is set, and otherwise the caller's.
    QByteArray m_portion;
};

} // namespace

QByteArray readInput(qsizetype most) {
    return InputReader::instance().take(most);
}

bool hasInput(std::chrono::milliseconds patience) {
    return ::WaitForSingleObject(InputReader::instance().ask(), static_cast<DWORD>(patience.count())) ==
           WAIT_OBJECT_0;
}

std::optional<qint64> inputPosition() {
    LARGE_INTEGER position{};
    if (!isInputAFile() || !::SetFilePointerEx(inputHandle(), {}, &position, FILE_CURRENT))
        return std::nullopt;
    return position.QuadPart;
}

void seekInput(qint64 position) {
    ::SetFilePointerEx(inputHandle(), {.QuadPart = position}, nullptr, FILE_BEGIN);
}

void InputWatch::setEnabled(bool enabled) {
    if (m_notifier == nullptr && !enabled)
        return;
    InputReader& reader = InputReader::instance();
    reader.isWatched = enabled;
    if (m_notifier == nullptr) {
        auto* notifier = new QWinEventNotifier(reader.ask(), this);
        // Its news can be older than the last reading.
        connect(notifier, &QWinEventNotifier::activated, this, [this] {
            if (hasInput({}))
                Q_EMIT ready();
        });
        m_notifier = notifier;
    }
    if (enabled)
        reader.ask();
    static_cast<QWinEventNotifier*>(m_notifier)->setEnabled(enabled);
}

} // namespace sotto::platform
