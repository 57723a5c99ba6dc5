#include "client/platform/process.h"

#include "common/base/core_dumps.h"

#include <QCoreApplication>
#include <QSocketNotifier>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace sotto::platform {
namespace {

/// A signal handler has no argument through which to reach it. signalfd would need the signals blocked, which
/// a browser started for a link would inherit.
const std::array<int, 2>& quitPipe() {
    static const std::array<int, 2> ends = [] {
        std::array<int, 2> made{-1, -1};
        if (::pipe(made.data()) == 0) {
            for (const int end : made)
                ::fcntl(end, F_SETFD, FD_CLOEXEC);
        }
        return made;
    }();
    return ends;
}

} // namespace

void prepareProcess() {
    forbidCoreDumps();
}

int leave(int exitCode) {
    return exitCode;
}

void prepareForMedia() {}

void quitOnSignals(QCoreApplication& application) {
    auto* notifier = new QSocketNotifier(quitPipe().front(), QSocketNotifier::Read, &application);
    QObject::connect(notifier, &QSocketNotifier::activated, &application, [] { QCoreApplication::exit(0); });

    struct sigaction action{};
    action.sa_handler = [](int) { std::ignore = ::write(quitPipe().back(), "", 1); };
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGTERM, SIGINT})
        sigaction(signal, &action, nullptr);
}

} // namespace sotto::platform
