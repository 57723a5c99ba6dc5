#pragma once

#include "common/base/literals.h"

#include <QElapsedTimer>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

#include <functional>
#include <memory>

namespace sotto::bench {

inline constexpr QLatin1StringView StagePassphrase("a passphrase for benchmarks");

/// One run of one of the project's programs, from its start to its end. Failures throw.
class ProgramRun {
public:
    ProgramRun(const QString& program, const QStringList& arguments);
    ProgramRun(const ProgramRun&) = delete;
    ProgramRun& operator=(const ProgramRun&) = delete;
    ~ProgramRun();

    QProcess& process() { return m_process; }
    /// Writes `input`, and waits for an exit with 0.
    QByteArray finish(const QByteArray& input = {});
    /// The same, for one JSON object a line.
    QList<QJsonObject> objects(const QByteArray& input = {});

private:
    QProcess m_process;
};

/// A real sotto-server on loopback, and the profiles of its members, in a temporary folder.
class Stage {
public:
    /// `serverOptions` can make it a node of a cluster.
    explicit Stage(QStringList serverOptions = {});

    QString path(const QString& name) const { return m_folder.filePath(name); }
    QString serverData() const { return path(u"server"_s); }
    QString invite(int uses = 1) const;
    /// Kills the server, which cuts every link, and starts it again on the same port.
    void restartServer();
    /// Starts another node, and gives its address.
    QString addNode();
    /// Or the server would wait for its log to be read.
    void skipServerLog() const;
    qint64 serverProcessId() const { return m_server->process().processId(); }

    /// sotto-cli --json, on the profile at path(`member`).
    std::unique_ptr<ProgramRun> cli(const QString& member, const QStringList& arguments) const;
    void join(const QString& member) const;
    /// Both join, and become contacts with nothing left to receive.
    void introduce(const QString& one, const QString& other) const;

private:
    /// `address` gets the port that was chosen.
    std::unique_ptr<ProgramRun> startServer(const QString& data, QString& address) const;

    QStringList m_serverOptions;
    QTemporaryDir m_folder;
    std::unique_ptr<ProgramRun> m_server;
    std::unique_ptr<ProgramRun> m_otherNode;
    QString m_address = u"127.0.0.1:0"_s;
};

} // namespace sotto::bench
