#pragma once

#include "tests/support/cli.h"
#include "tests/support/server_process.h"

#include <QDir>
#include <QTest>

namespace sotto::test {

/// A server and its members. Making keys is slow, so each case starts from a copy of one set-up.
class Newsroom {
public:
    ServerProcess server;
    Cli ana{u"ana"_s};
    Cli ben{u"ben"_s};

    /// Everyone joins. `more` outlive the newsroom.
    [[nodiscard]] bool open(const QList<Cli*>& more = {}) {
        m_members += more;
        return server.start() && std::ranges::all_of(m_members, [this](const Cli* member) {
                   return member->join(server.invite());
               });
    }

    /// For those who have joined in another way.
    void include(const QList<Cli*>& more) { m_members += more; }

    /// Remembers every profile and the server's data as they are.
    [[nodiscard]] bool save() {
        return copyAll([this](const QString& live, const QString& name) {
            return copyFolder(live, m_copies.filePath(name));
        });
    }

    [[nodiscard]] bool restore() {
        return copyAll([this](const QString& live, const QString& name) {
            return copyFolder(m_copies.filePath(name), live);
        });
    }

    /// Everyone goes online a few times, which is all that a repair may need.
    [[nodiscard]] bool settle() const {
        for (int round = 0; round < 3; ++round) {
            if (!std::ranges::all_of(m_members,
                                     [](const Cli* member) { return member->succeeds({u"users"_s}); }))
                return false;
        }
        return true;
    }

    [[nodiscard]] bool restoreServer(const QString& backup) {
        server.stop();
        return QDir(server.dataPath()).removeRecursively() &&
               server.admin({u"restore"_s, backup}).exitCode == 0 && server.start();
    }

    QString serverDatabase() const { return server.dataPath() + "/server.db"_L1; }
    static QString databaseOf(const Cli& member) { return member.profilePath() + "/profile.db"_L1; }

private:
    template <typename Copy>
    bool copyAll(const Copy& copy) {
        server.stop();
        return copy(server.dataPath(), u"server data"_s) &&
               std::ranges::all_of(
                   m_members, [&](const Cli* member) { return copy(member->profilePath(), member->name); }) &&
               server.start();
    }

    QList<Cli*> m_members{&ana, &ben};
    QTemporaryDir m_copies;
};

/// The texts `prefix`1 to `prefix``count`.
inline QStringList numbered(const QString& prefix, int count) {
    QStringList texts;
    for (int number = 1; number <= count; ++number)
        texts.append(prefix + QString::number(number));
    return texts;
}

inline QByteArray asLines(const QStringList& texts) {
    return texts.join(u'\n').toUtf8() + '\n';
}

/// Splits a command line that has no spaces inside its words.
inline QStringList words(const char* line) {
    return QString::fromUtf8(line).split(u' ');
}

} // namespace sotto::test
