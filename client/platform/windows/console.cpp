#include "client/platform/console.h"

#include "client/platform/windows/native.h"

#include <QScopeGuard>

namespace sotto::platform {
namespace {

constexpr qsizetype LongestTypedLine = 8192;

HANDLE standardHandle(int descriptor) {
    return ::GetStdHandle(descriptor == StandardInput    ? STD_INPUT_HANDLE
                          : descriptor == StandardOutput ? STD_OUTPUT_HANDLE
                                                         : STD_ERROR_HANDLE);
}

OwnedHandle openConsole(const wchar_t* name) {
    HANDLE opened = ::CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                  nullptr, OPEN_EXISTING, 0, nullptr);
    return OwnedHandle(opened == INVALID_HANDLE_VALUE ? nullptr : opened);
}

bool writeToConsole(HANDLE console, const QString& text) {
    DWORD mode = 0;
    ::GetConsoleMode(console, &mode);
    ::SetConsoleMode(console, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    const auto restore = qScopeGuard([&] { ::SetConsoleMode(console, mode); });
    DWORD put = 0;
    return ::WriteConsoleW(console, text.utf16(), static_cast<DWORD>(text.size()), &put, nullptr);
}

} // namespace

bool isTerminal(int descriptor) {
    DWORD mode = 0;
    return descriptor <= StandardError && ::GetConsoleMode(standardHandle(descriptor), &mode);
}

int terminalColumns() {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    return ::GetConsoleScreenBufferInfo(standardHandle(StandardError), &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 80;
}

bool writeText(int descriptor, const QString& text) {
    // A program with a window is not given the console that it was started from.
    if (standardHandle(descriptor) == nullptr)
        ::AttachConsole(ATTACH_PARENT_PROCESS);
    if (isTerminal(descriptor))
        return writeToConsole(standardHandle(descriptor), text);
    const QByteArray bytes = text.toUtf8();
    DWORD put = 0;
    return bytes.isEmpty() || ::WriteFile(standardHandle(descriptor), bytes.constData(),
                                          static_cast<DWORD>(bytes.size()), &put, nullptr);
}

bool canAskUser() {
    // A program that a script starts may have a console that nobody sees.
    return ::GetConsoleWindow() != nullptr && openConsole(L"CONIN$") != nullptr;
}

SecretBytes askHidden(const QString& prompt) {
    const OwnedHandle keyboard = openConsole(L"CONIN$");
    const OwnedHandle screen = openConsole(L"CONOUT$");
    DWORD mode = 0;
    if (!::GetConsoleMode(keyboard.get(), &mode))
        return {};
    ::SetConsoleMode(keyboard.get(), ENABLE_LINE_INPUT | ENABLE_PROCESSED_INPUT);
    writeToConsole(screen.get(), prompt);
    QString typed(LongestTypedLine, u'\0');
    DWORD count = 0;
    ::ReadConsoleW(keyboard.get(), typed.data(), LongestTypedLine, &count, nullptr);
    ::SetConsoleMode(keyboard.get(), mode);
    writeToConsole(screen.get(), QStringLiteral("\n"));

    QStringView line = QStringView(typed).first(count);
    while (line.endsWith(u'\n') || line.endsWith(u'\r'))
        line.chop(1);
    QByteArray bytes = line.toUtf8();
    SecretBytes secret{ByteView(bytes)};
    wipe(bytes.data(), bytes.size());
    wipe(typed.data(), typed.size() * sizeof(QChar));
    return secret;
}

} // namespace sotto::platform
