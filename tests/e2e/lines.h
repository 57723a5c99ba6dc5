#pragma once

// Commands of sotto-cli, each written as one line, and the files that they take.

#include "tests/e2e/newsroom.h"

namespace sotto::test {

/// "%" stands for the next of `values`.
inline Outcome run(const Cli& who, const char* line, QStringList values = {}) {
    QStringList arguments = words(line);
    for (QString& word : arguments)
        word = word == u'%' ? values.takeFirst() : word;
    return who.run(arguments);
}

inline bool does(const Cli& who, const char* line, const QStringList& values = {}) {
    const Outcome outcome = run(who, line, values);
    if (outcome.exitCode != 0)
        qWarning() << line << outcome.err;
    return outcome.exitCode == 0;
}

inline QString idFrom(const Cli& who, const char* line, const QStringList& values = {}) {
    return run(who, line, values).values(u"id"_s).value(0);
}

inline QString texts(const Cli& who, const char* line, const QStringList& values = {}) {
    return messageTexts(run(who, line, values)).join(u' ');
}

inline QString shown(const Cli& who, const QString& room) {
    return texts(who, "history %", {room});
}

inline QJsonObject rowOf(const Cli& who, const QString& chat, const QString& id) {
    for (const QJsonObject& row : run(who, "history %", {chat}).objects()) {
        if (row["id"_L1] == id)
            return row;
    }
    return {};
}

[[nodiscard]] inline bool linkTo(const Cli& owner, const Cli& device) {
    const auto primary = owner.start(words("link"));
    return primary->waitForOutput("\n") &&
           does(device, "join %", primary->soFar().values(u"link"_s).first(1)) &&
           primary->finish().exitCode == 0;
}

/// Gives the file's path, or nothing if it could not be written.
inline QString writeIn(const QTemporaryDir& folder, const QString& name, const QByteArray& content) {
    QFile file(folder.filePath(name));
    return QDir().mkpath(QFileInfo(file).path()) && file.open(QIODevice::WriteOnly) &&
                   file.write(content) >= 0
               ? file.fileName()
               : QString();
}

} // namespace sotto::test
