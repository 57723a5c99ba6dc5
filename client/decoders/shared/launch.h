#pragma once

#include "common/base/literals.h"

#include <QCoreApplication>
#include <QProcess>
#include <QStandardPaths>

namespace sotto::decoders {

/// Starts one of the confined programs, without this one's environment, which may hold the passphrase.
inline void launch(QProcess& process, const QString& program) {
    QProcessEnvironment environment;
    for (const char* name : {"LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "ASAN_OPTIONS"})
        environment.insert(QString::fromLatin1(name), qEnvironmentVariable(name));
    environment.insert(u"MALLOC_ARENA_MAX"_s, u"1"_s);
    process.setProcessEnvironment(environment);
    process.setStandardErrorFile(QProcess::nullDevice());
    const QString folder = QCoreApplication::applicationDirPath();
    process.start(QStandardPaths::findExecutable(program, {folder, folder + "/../lib/sotto"_L1}), {});
}

} // namespace sotto::decoders
