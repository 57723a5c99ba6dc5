#pragma once

#include "tests/support/cli.h"
#include "tests/support/server_process.h"

#include <QDir>
#include <QRandomGenerator>
#include <QTcpServer>
#include <QTcpSocket>
#include <QTest>

namespace sotto::test {

inline constexpr qint64 MiB = qint64{1024} * 1024;

/// Forwards loopback connections and counts their bytes. It can let a transfer die at an exact point, while
/// the chat's connection, which carries little, stays alive.
class MeteredProxy {
public:
    explicit MeteredProxy(quint16 targetPort) {
        if (!m_server.listen(QHostAddress::LocalHost))
            qFatal("the proxy cannot listen");
        QObject::connect(&m_server, &QTcpServer::newConnection, &m_server, [this, targetPort] {
            while (QTcpSocket* client = m_server.nextPendingConnection())
                forward(client, targetPort);
        });
    }

    QString address() const { return u"127.0.0.1:%1"_s.arg(m_server.serverPort()); }

    /// From now on, a connection loses all that follows its first `bytes`.
    void loseAfter(qint64 bytes) { m_limit = bytes; }
    /// Closes every connection, ends the losses and starts a new count.
    void cut() {
        for (QTcpSocket* socket : m_server.findChildren<QTcpSocket*>())
            socket->abort();
        m_limit = std::numeric_limits<qint64>::max();
        m_seen = 0;
    }
    /// In both directions, lost or not.
    qint64 seen() const { return m_seen; }

private:
    void forward(QTcpSocket* client, quint16 targetPort) {
        auto* upstream = new QTcpSocket(&m_server);
        upstream->connectToHost(QHostAddress::LocalHost, targetPort);
        if (!upstream->waitForConnected(PatienceMs)) {
            client->abort();
            return;
        }
        const auto carried = std::make_shared<qint64>(0);
        for (const auto& [from, to] : {std::pair(client, upstream), std::pair(upstream, client)}) {
            QObject::connect(from, &QTcpSocket::readyRead, to, [this, carried, from = from, to = to] {
                const QByteArray bytes = from->readAll();
                if (*carried < m_limit && to->state() != QTcpSocket::UnconnectedState)
                    to->write(bytes.constData(), std::min<qint64>(bytes.size(), m_limit - *carried));
                *carried += bytes.size();
                m_seen += bytes.size();
            });
            QObject::connect(from, &QTcpSocket::errorOccurred, to, &QTcpSocket::disconnectFromHost);
        }
    }

    QTcpServer m_server;
    qint64 m_limit = std::numeric_limits<qint64>::max();
    qint64 m_seen = 0;
};

/// Two contacts who reach their server through a MeteredProxy, and a folder for their files.
class FileOffice {
public:
    ServerProcess server;
    std::optional<MeteredProxy> proxy;
    Cli ana{u"ana"_s};
    Cli ben{u"ben"_s};

    [[nodiscard]] bool open() {
        if (!server.start())
            return false;
        const QString link =
            server.invite({u"--uses"_s, u"2"_s, u"--host"_s, proxy.emplace(server.port()).address()});
        return ana.join(link) && ben.join(link) && ana.befriend(ben);
    }

    /// Gives the next case an empty folder and a sound link.
    void tidy() {
        m_folder.emplace();
        proxy->cut();
    }

    QString path(const QString& name) const { return m_folder->filePath(name); }

    /// Gives the file's path.
    QString write(const QString& name, const QByteArray& content) const {
        QFile file(QDir(m_folder->path()).absoluteFilePath(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
            qFatal("a test file cannot be written");
        return file.fileName();
    }

    /// The paths of the files that the server holds.
    QSet<QString> onServer() const {
        QSet<QString> paths;
        for (const QFileInfo& file : QDir(server.dataPath() + "/files"_L1).entryInfoList(QDir::Files))
            paths.insert(file.filePath());
        return paths;
    }

    /// The path of a file that the server has got since it held `before`.
    QString newOnServer(const QSet<QString>& before) const { return (onServer() - before).values().value(0); }

private:
    std::optional<QTemporaryDir> m_folder;
};

inline QByteArray randomBytes(qsizetype size) {
    std::vector<quint32> words((size / 4) + 1);
    QRandomGenerator(QRandomGenerator::global()->generate()).generate(words.begin(), words.end());
    return {reinterpret_cast<const char*>(words.data()), size};
}

inline QByteArray bytesOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "(unreadable)"_ba;
}

/// Hidden ones too.
inline QStringList namesIn(const QString& folder) {
    return QDir(folder).entryList(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot);
}

} // namespace sotto::test
