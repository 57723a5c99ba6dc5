#include "profiling/relay/services.h"

#include "profiling/harness/suite.h"
#include "profiling/relay/tls_client.h"

#include <QDirIterator>
#include <QRandomGenerator>
#include <QStandardPaths>
#include <QTcpServer>
#include <QUrl>

#include <grp.h>
#include <sys/prctl.h>

namespace sotto::bench {
namespace {

/// Where scripts/setup puts it.
constexpr QLatin1StringView MinioFolder(SOTTO_MINIO_DIR);
constexpr uid_t Nobody = 65534;
constexpr int ServicePatienceMs = std::chrono::milliseconds(Patience).count();

QString findProgram(const QString& name) {
    QStringList folders;
    const QDir versions(u"/usr/lib/postgresql"_s);
    for (const QString& version : versions.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Reversed))
        folders.append(versions.filePath(version + u"/bin"_s));
    folders += qEnvironmentVariable("PATH").split(u':', Qt::SkipEmptyParts) << u"/usr/sbin"_s << MinioFolder;
    QString found = QStandardPaths::findExecutable(name, folders);
    if (found.isEmpty())
        throw Failure(u"%1 is not installed. Run scripts/setup."_s.arg(name));
    return found;
}

void handToNobody(const QString& path) {
    ensure(::geteuid() != 0 || ::chown(QFile::encodeName(path).constData(), Nobody, Nobody) == 0,
           "Cannot hand the temporary folder to the user nobody. Run this as another user than root.");
}

} // namespace

quint16 freePort() {
    for (int attempt = 0; attempt < 100; ++attempt) {
        const auto port = static_cast<quint16>(QRandomGenerator::global()->bounded(10'000, 32'000));
        if (QTcpServer().listen(QHostAddress::LocalHost, port))
            return port;
    }
    throw Failure(u"Cannot listen on loopback."_s);
}

Service::Service(int endSignal) : m_endSignal(endSignal) {
    handToNobody(m_folder.path());
    m_process.setWorkingDirectory(m_folder.path());
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardOutputFile(path(u"output"_s));
    m_process.setChildProcessModifier([endSignal] {
        if (::geteuid() == 0 &&
            (::setgroups(0, nullptr) != 0 || ::setgid(Nobody) != 0 || ::setuid(Nobody) != 0))
            ::_exit(1);
        ::prctl(PR_SET_PDEATHSIG, endSignal);
    });
}

Service::~Service() {
    stop(m_endSignal);
}

void Service::begin(const QString& program, const QStringList& arguments) {
    m_process.start(findProgram(program), arguments);
    if (!m_process.waitForStarted(ServicePatienceMs))
        throw Failure(u"Cannot start %1: %2."_s.arg(program, m_process.errorString()));
}

void Service::launch(const QString& program, const QStringList& arguments, const QByteArray& readyLine) {
    begin(program, arguments);
    for (const QDeadlineTimer deadline(Patience); !output().contains(readyLine);) {
        if (m_process.waitForFinished(10) || deadline.hasExpired())
            throw Failure(u"%1 did not start: %2"_s.arg(program, QString::fromUtf8(output()).simplified()));
    }
}

void Service::runToEnd(const QString& program, const QStringList& arguments) {
    begin(program, arguments);
    if (!m_process.waitForFinished(ServicePatienceMs) || m_process.exitCode() != 0)
        throw Failure(u"%1 failed: %2"_s.arg(program, QString::fromUtf8(output()).simplified()));
}

void Service::stop(int signal) {
    if (m_process.state() == QProcess::NotRunning)
        return;
    ::kill(static_cast<pid_t>(processId()), signal);
    m_process.waitForFinished(ServicePatienceMs);
}

void Service::writeFile(const QString& name, const QByteArray& text) const {
    QFile file(path(name));
    ensure(file.open(QIODevice::WriteOnly) && file.write(text) == text.size(), "Cannot write to TMPDIR.");
    handToNobody(file.fileName());
}

QByteArray Service::output() const {
    QFile file(path(u"output"_s));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void Service::makeCertificate() {
    runToEnd(u"openssl"_s,
             u"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout key.pem "
             "-subj /CN=localhost -addext subjectAltName=DNS:localhost -out cert.pem"_s.split(u' '));
}

QString Service::encodedPassword() {
    return QString::fromLatin1(QUrl::toPercentEncoding(Password));
}

/// At SIGQUIT, PostgreSQL also ends its children and frees its shared memory.
PostgresService::PostgresService(Transport transport) : Service(SIGQUIT), m_transport(transport) {
    writeFile(u"password"_s, QString(Password).toUtf8());
    runToEnd(u"initdb"_s, u"--pgdata=data --username=sotto --pwfile=password --auth=scram-sha-256 "
                          "--encoding=UTF8 --no-locale --no-sync"_s.split(u' '));
    if (transport == Transport::Tls)
        makeCertificate();
    start();
}

PostgresService::PostgresService(const PostgresService* primary)
    : Service(SIGQUIT), m_transport(Transport::Plain) {
    runToEnd(u"pg_basebackup"_s, {u"--pgdata=data"_s, u"--write-recovery-conf"_s, u"--checkpoint=fast"_s,
                                  u"--no-sync"_s, u"--dbname"_s, primary->url(u"postgres"_s)});
    start();
    primary->run(u"postgres"_s, u"ALTER SYSTEM SET synchronous_standby_names = '*'"_s);
    primary->run(u"postgres"_s, u"SELECT pg_reload_conf()"_s);
    for (const QDeadlineTimer deadline(Patience);
         primary->run(u"postgres"_s, u"SELECT sync_state FROM pg_stat_replication"_s) != "sync";)
        ensure(!deadline.hasExpired(), "The standby does not follow.");
}

void PostgresService::promote() const {
    ensure(run(u"postgres"_s, u"SELECT pg_promote()"_s) == "t", "The standby did not take over.");
}

void PostgresService::start() {
    QStringList arguments{u"-D"_s, path(u"data"_s), u"--listen_addresses=127.0.0.1"_s,
                          u"--port=%1"_s.arg(port()), u"--unix_socket_directories="_s};
    if (m_transport == Transport::Tls)
        arguments << u"--ssl=on"_s << u"--ssl_cert_file=../cert.pem"_s << u"--ssl_key_file=../key.pem"_s;
    launch(u"postgres"_s, arguments, "is ready to accept");
}

QString PostgresService::createDatabase() {
    QString name = u"sotto%1"_s.arg(++m_databases);
    run(u"postgres"_s, u"CREATE DATABASE "_s + name);
    return name;
}

QString PostgresService::url(const QString& database, quint16 otherPort) const {
    const QString start = u"postgresql://sotto:"_s + encodedPassword();
    const QString end = u":%1/%2"_s.arg(otherPort != 0 ? otherPort : port()).arg(database);
    if (m_transport == Transport::Plain)
        return start + u"@127.0.0.1"_s + end;
    return start + u"@localhost"_s + end + u"?hostaddr=127.0.0.1&sslmode=verify-full&sslrootcert="_s +
           path(u"cert.pem"_s);
}

QByteArray PostgresService::run(const QString& database, const QString& statement) const {
    QProcess psql;
    psql.start(findProgram(u"psql"_s), {u"-XqAt"_s, u"--command"_s, statement, url(database)});
    if (!psql.waitForFinished(ServicePatienceMs) || psql.exitCode() != 0)
        throw Failure(u"psql failed: "_s + QString::fromUtf8(psql.readAllStandardError()).simplified());
    return psql.readAllStandardOutput().trimmed();
}

NatsService::NatsService(Transport transport) : m_transport(transport) {
    if (transport == Transport::Tls)
        makeCertificate();
    start();
}

NatsService::NatsService(const QList<quint16>& routePorts) : m_routePorts(routePorts) {
    start();
}

void NatsService::start() {
    QStringList arguments{u"--addr=127.0.0.1"_s, u"--port=%1"_s.arg(port()), u"--user=sotto"_s,
                          u"--pass="_s + Password};
    if (m_transport == Transport::Tls)
        arguments << u"--tls"_s << u"--tlscert=cert.pem"_s << u"--tlskey=key.pem"_s;
    QStringList routes;
    for (const quint16 route : m_routePorts)
        routes.append(u"nats://127.0.0.1:%1"_s.arg(route));
    if (!routes.isEmpty())
        arguments << u"--cluster_name=bus"_s << u"--cluster="_s + routes.first()
                  << u"--routes="_s + routes.sliced(1).join(u',');
    launch(u"nats-server"_s, arguments, "Server is ready");
}

QString NatsService::url() const {
    const QString number = QString::number(port());
    if (m_transport == Transport::Plain)
        return u"nats://sotto:"_s + encodedPassword() + u"@127.0.0.1:"_s + number;
    return u"tls://sotto:"_s + encodedPassword() + u"@localhost:"_s + number + u"?ca="_s +
           path(u"cert.pem"_s);
}

bool S3Service::isInstalled() {
    return QFile::exists(MinioFolder + "/minio"_L1);
}

S3Service::S3Service(Transport transport) : m_transport(transport) {
    runToEnd(u"mkdir"_s, {u"--parents"_s, u"data/files"_s, u"certs"_s});
    if (transport == Transport::Tls) {
        makeCertificate();
        runToEnd(u"cp"_s, {u"cert.pem"_s, u"certs/public.crt"_s});
        runToEnd(u"cp"_s, {u"key.pem"_s, u"certs/private.key"_s});
    }
    // It would otherwise look for updates.
    setEnvironment({u"HOME="_s + path({}), u"MINIO_ROOT_USER=sotto"_s, u"MINIO_ROOT_PASSWORD="_s + Password,
                    u"MINIO_BROWSER=off"_s, u"MINIO_UPDATE=off"_s});
    start();
}

void S3Service::start() {
    launch(u"minio"_s,
           {u"server"_s, u"--address=127.0.0.1:%1"_s.arg(port()), u"--certs-dir=certs"_s, u"data"_s},
           "API: ");
}

QString S3Service::url(const QString& folder) const {
    const QString end = u":%1/files/%2"_s.arg(port()).arg(folder);
    if (m_transport == Transport::Plain)
        return u"http://sotto:"_s + encodedPassword() + u"@127.0.0.1"_s + end;
    return u"https://sotto:"_s + Password + u"@localhost"_s + end + u"?ca="_s + path(u"cert.pem"_s);
}

QStringList S3Service::objects(const QString& folder) const {
    QStringList found;
    for (QDirIterator files(path(u"data/files/"_s + folder), {u"xl.meta"_s}, QDir::Files,
                            QDirIterator::Subdirectories);
         files.hasNext();)
        found.append(files.nextFileInfo().path());
    return found;
}

} // namespace sotto::bench
