#include "server/commands/command_line.h"

#include <QCoreApplication>

#include <sys/stat.h>

#include <csignal>

int main(int argc, char** argv) {
    // All that this program creates is for its owner alone.
    ::umask(S_IRWXG | S_IRWXO);
    // A closed socket or a limit on file size is an error to handle where it happens.
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    // GLib's dispatcher costs more for each wake-up than Qt's own.
    qputenv("QT_NO_GLIB", "1");

    const QCoreApplication application(argc, argv);
    QCoreApplication::setApplicationVersion(QStringLiteral(SOTTO_VERSION));
    return sotto::server::runCommandLine(QCoreApplication::arguments());
}
