#include "client/platform/process.h"

#include <QCoreApplication>
#include <QSocketNotifier>

#include <malloc.h>
#include <sys/eventfd.h>

#include <csignal>

namespace sotto::platform {
namespace {

/// A signal handler has no argument through which to reach it. signalfd would need the signals blocked, which
/// a browser started for a link would inherit.
int quitEvent() {
    static const int descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return descriptor;
}

} // namespace

void quitOnSignals(QCoreApplication& application) {
    auto* notifier = new QSocketNotifier(quitEvent(), QSocketNotifier::Read, &application);
    QObject::connect(notifier, &QSocketNotifier::activated, &application, [] { QCoreApplication::exit(0); });

    struct sigaction action{};
    action.sa_handler = [](int) { eventfd_write(quitEvent(), 1); };
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGTERM, SIGINT})
        sigaction(signal, &action, nullptr);
}

void releaseFreeMemory() {
    ::malloc_trim(0);
}

} // namespace sotto::platform
