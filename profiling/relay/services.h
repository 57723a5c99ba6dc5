#pragma once

// Real PostgreSQL and NATS on loopback, for the cluster's benchmark and tests. All calls throw Failure.

#include "common/base/literals.h"

#include <QProcess>
#include <QTemporaryDir>

#include <csignal>

namespace sotto::bench {

/// A port on loopback that is free, and below those that the system gives to outgoing connections.
quint16 freePort();

/// Another project's server in a temporary folder. Under root it runs as nobody, as PostgreSQL demands. It
/// ends with this object, or with this process.
class Service {
public:
    /// Has punctuation, as generated ones do.
    static constexpr auto Password = "s3cret;p@ss/w0rd"_L1;
    enum class Transport : std::uint8_t { Plain, Tls };

    /// `endSignal` makes the program end at once, and clean up.
    explicit Service(int endSignal = SIGKILL);
    Service(const Service&) = delete;
    Service& operator=(const Service&) = delete;
    ~Service();

    /// Returns once the program has printed `readyLine`. It is sought in PATH, and where Debian keeps it.
    void launch(const QString& program, const QStringList& arguments, const QByteArray& readyLine);
    /// Sends that signal and waits for the end.
    void stop(int signal);

    quint16 port() const { return m_port; }
    qint64 processId() const { return m_process.processId(); }
    QString path(const QString& name) const { return m_folder.filePath(name); }
    void writeFile(const QString& name, const QByteArray& text) const;

protected:
    void runToEnd(const QString& program, const QStringList& arguments);
    /// Writes cert.pem and key.pem, for the name localhost.
    void makeCertificate();
    static QString encodedPassword();
    void setEnvironment(const QStringList& variables) { m_process.setEnvironment(variables); }

private:
    void begin(const QString& program, const QStringList& arguments);
    QByteArray output() const;

    int m_endSignal;
    QTemporaryDir m_folder;
    QProcess m_process;
    quint16 m_port = freePort();
};

/// With PostgreSQL's own defaults, and so with fsync.
class PostgresService : public Service {
public:
    explicit PostgresService(Transport transport = Transport::Plain);

    /// A copy of `primary` that follows it, and that each of its commits waits for until promote().
    explicit PostgresService(const PostgresService* primary);
    void promote() const;

    /// After SIGINT, or after SIGQUIT, which makes it recover from its log as after a crash.
    void start();

    /// Makes an empty database, and gives its name.
    QString createDatabase();
    QString url(const QString& database, quint16 otherPort = 0) const;
    /// Gives what psql prints.
    QByteArray run(const QString& database, const QString& statement) const;

private:
    Transport m_transport;
    int m_databases = 0;
};

class NatsService : public Service {
public:
    explicit NatsService(Transport transport = Transport::Plain);
    /// One of a NATS cluster, whose servers meet on `routePorts`. It has the first.
    explicit NatsService(const QList<quint16>& routePorts);

    void start();
    QString url() const;

private:
    Transport m_transport = Transport::Plain;
    QList<quint16> m_routePorts;
};

/// MinIO, with one bucket.
class S3Service : public Service {
public:
    static bool isInstalled();
    explicit S3Service(Transport transport = Transport::Plain);

    void start();
    QString url(const QString& folder = {}) const;
    /// The paths of the objects in that folder, as MinIO keeps them.
    QStringList objects(const QString& folder) const;

private:
    Transport m_transport;
};

} // namespace sotto::bench
