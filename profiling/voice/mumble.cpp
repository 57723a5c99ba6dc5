#include "profiling/voice/mumble.h"

#include "profiling/harness/suite.h"
#include "profiling/relay/services.h"

#include <QDir>
#include <QNetworkProxy>
#include <QSqlDatabase>
#include <QSqlQuery>
#include <QSslCertificate>
#include <QStandardPaths>
#include <QTcpSocket>
#include <QThread>

namespace sotto::bench {
namespace {

constexpr int HelperPatienceMs = 30'000;

QString murmur() {
    return QStandardPaths::findExecutable(u"murmurd"_s, {u"/usr/sbin"_s});
}

/// Without this, a client asks whether to trust the server.
void rememberServer(const QString& database, quint16 port, const QString& certificate) {
    {
        QSqlDatabase known = QSqlDatabase::addDatabase(u"QSQLITE"_s, database);
        known.setDatabaseName(database);
        ensure(known.open(), "Qt has no driver for SQLite. Run scripts/setup.");
        const QByteArray digest =
            QSslCertificate::fromPath(certificate).value(0).digest(QCryptographicHash::Sha1);
        QSqlQuery query(known);
        query.exec(u"CREATE TABLE cert (id INTEGER PRIMARY KEY, hostname TEXT, port INTEGER, digest TEXT)"_s);
        query.exec(u"INSERT INTO cert VALUES (1, '127.0.0.1', %1, '%2')"_s.arg(port).arg(
            QLatin1StringView(digest.toHex())));
    }
    QSqlDatabase::removeDatabase(database);
}

} // namespace

Helpers::~Helpers() {
    for (; !m_processes.empty(); m_processes.pop_back()) {
        m_processes.back().terminate();
        if (!m_processes.back().waitForFinished(2000)) {
            m_processes.back().kill();
            m_processes.back().waitForFinished();
        }
    }
}

void Helpers::write(const QString& name, const QByteArray& content) const {
    QDir().mkpath(QFileInfo(path(name)).path());
    QFile file(path(name));
    ensure(file.open(QIODevice::WriteOnly) && file.write(content) == content.size(),
           "Cannot write a temporary file.");
}

QProcess& Helpers::start(const QString& program, const QStringList& arguments, const QString& home) {
    QProcessEnvironment environment;
    for (const char* name : {"PATH", "PULSE_SERVER"})
        environment.insert(QString::fromLatin1(name), qEnvironmentVariable(name));
    environment.insert(u"HOME"_s, path(home));
    environment.insert(u"XDG_RUNTIME_DIR"_s, m_folder.path());
    QProcess& process = m_processes.emplace_back();
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(m_folder.path());
    process.setStandardErrorFile(path(u"errors"_s), QIODevice::Append);
    process.start(program, arguments);
    if (!process.waitForStarted(HelperPatienceMs))
        throw Failure(u"Cannot start %1. Run scripts/setup."_s.arg(program));
    return process;
}

void Helpers::run(const QString& program, const QStringList& arguments) {
    QProcess& process = start(program, arguments);
    if (!process.waitForFinished(HelperPatienceMs) || process.exitCode() != 0)
        throw Failure(u"%1 has failed. Run scripts/setup."_s.arg(program));
}

bool hasMumble() {
    return !murmur().isEmpty() && !QStandardPaths::findExecutable(u"mumble"_s).isEmpty();
}

void startMumble(Helpers& helpers, const std::vector<SoundDevices>& people) {
    const quint16 port = freePort();
    QProcess& screen = helpers.start(u"Xvfb"_s, {u"-displayfd"_s, u"1"_s, u"-nolisten"_s, u"tcp"_s});
    ensure(screen.waitForReadyRead(HelperPatienceMs), "Xvfb did not start.");
    const QString display = u"DISPLAY=:"_s + QString::fromUtf8(screen.readAll().trimmed());
    const auto makeCertificate = [&helpers](const QString& name) {
        helpers.run(
            u"openssl"_s,
            u"req -x509 -newkey rsa:2048 -nodes -subj /CN=%1 -keyout %1.key -out %1.pem"_s.arg(name).split(
                u' '));
    };
    makeCertificate(u"server"_s);
    helpers.write(u"murmur.ini"_s, "host=127.0.0.1\nbonjour=false\nsendversion=false\nuname=root\ndatabase="
                                   "murmur.db\nsslCert=server.pem\n"
                                   "sslKey=server.key\nport=" +
                                       QByteArray::number(port) + '\n');
    helpers.start(murmur(), {u"-fg"_s, u"-ini"_s, helpers.path(u"murmur.ini"_s)});
    QTcpSocket probe;
    probe.setProxy(QNetworkProxy::NoProxy);
    probe.connectToHost(QHostAddress::LocalHost, port);
    for (const QDeadlineTimer deadline(HelperPatienceMs); !probe.waitForConnected(); QThread::msleep(100)) {
        ensure(!deadline.hasExpired(), "Mumble's server did not start.");
        probe.connectToHost(QHostAddress::LocalHost, port);
    }

    for (const SoundDevices& devices : people) {
        const QString name = QString::fromUtf8(devices.loudspeaker);
        const QString database = helpers.path(name + "/.config/Mumble/mumble.sqlite"_L1);
        // With these two, neither of its wizards opens.
        helpers.write(name + "/.config/Mumble/Mumble.conf"_L1,
                      "[General]\nlastupdate=2\ndatabaselocation=" + database.toUtf8() +
                          "\n[audio]\ninput=PulseAudio\noutput=PulseAudio\ntransmit=0\n[tts]\nenable=false\n"
                          "[ui]\nupdatecheck=false\nplugincheck=false\nusage=false\n"
                          "[pulseaudio]\ninput=" +
                          devices.microphone + "\noutput=" + devices.loudspeaker + '\n');
        rememberServer(database, port, helpers.path(u"server.pem"_s));
        QDir().mkpath(helpers.path(name + "/Documents"_L1));
        makeCertificate(name);
        helpers.run(u"openssl"_s, u"pkcs12 -export -passout pass: -in %1.pem -inkey %1.key -out "
                                  "%1/Documents/MumbleAutomaticCertificateBackup.p12"_s.arg(name)
                                      .split(u' '));
        helpers.start(
            u"env"_s,
            {display, u"mumble"_s, u"--multiple"_s, u"mumble://%1@127.0.0.1:%2"_s.arg(name).arg(port)}, name);
    }
}

} // namespace sotto::bench
