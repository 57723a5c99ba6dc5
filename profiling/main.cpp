#include "all_suites.h"
#include "profiling/harness/command_line.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    QCoreApplication::setApplicationVersion(QStringLiteral(SOTTO_VERSION));
    return sotto::bench::runCommandLine(QCoreApplication::arguments(), sotto::bench::allSuites());
}
