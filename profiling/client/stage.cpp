#include "profiling/client/stage.h"

#include "profiling/harness/suite.h"

#include <QCoreApplication>
#include <QJsonDocument>

#include <sys/prctl.h>

#include <csignal>

namespace sotto::bench {
namespace {

/// Enough for 5 GiB on a slow disk.
constexpr int RunPatienceMs = 15 * 60 * 1000;

} // namespace

ProgramRun::ProgramRun(const QString& program, const QStringList& arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(u"SOTTO_PASSPHRASE"_s, StagePassphrase);
    m_process.setProcessEnvironment(environment);
    m_process.setChildProcessModifier([] { ::prctl(PR_SET_PDEATHSIG, SIGKILL); });
    m_process.start(QCoreApplication::applicationDirPath() + u'/' + program, arguments);
    if (!m_process.waitForStarted())
        throw Failure(u"%1 did not start. Build it next to sotto-bench."_s.arg(program));
}

ProgramRun::~ProgramRun() {
    m_process.kill();
    m_process.waitForFinished();
}

QByteArray ProgramRun::finish(const QByteArray& input) {
    if (m_process.state() == QProcess::Running) {
        m_process.write(input);
        m_process.closeWriteChannel();
        ensure(m_process.waitForFinished(RunPatienceMs), "A program did not finish.");
    }
    if (m_process.exitStatus() != QProcess::NormalExit || m_process.exitCode() != 0)
        throw Failure("A program failed: "_L1 +
                      QString::fromUtf8(m_process.readAllStandardError()).simplified());
    return m_process.readAllStandardOutput().trimmed();
}

QList<QJsonObject> ProgramRun::objects(const QByteArray& input) {
    QList<QJsonObject> objects;
    for (const QByteArray& line : finish(input).split('\n'))
        objects.append(QJsonDocument::fromJson(line).object());
    return objects;
}

Stage::Stage(QStringList serverOptions) : m_serverOptions(std::move(serverOptions)) {
    ensure(m_folder.isValid(), "Cannot make a folder in TMPDIR. Point it at a writable one.");
    restartServer();
}

void Stage::restartServer() {
    m_server.reset();
    m_server = startServer(serverData(), m_address);
}

QString Stage::addNode() {
    QString address = u"127.0.0.1:0"_s;
    m_otherNode = startServer(path(u"other-node"_s), address);
    return address;
}

std::unique_ptr<ProgramRun> Stage::startServer(const QString& data, QString& address) const {
    auto server = std::make_unique<ProgramRun>(
        u"sotto-server"_s,
        QStringList{u"run"_s, u"--data"_s, data, u"--listen"_s, address} + m_serverOptions);
    QProcess& process = server->process();
    while (!process.canReadLine()) {
        if (!process.waitForReadyRead())
            throw Failure("sotto-server did not start: "_L1 +
                          QString::fromUtf8(process.readAllStandardError()).simplified());
    }
    address = QString::fromUtf8(process.readLine()).trimmed().section(u' ', -1);
    return server;
}

void Stage::skipServerLog() const {
    m_server->process().waitForReadyRead(0);
}

QString Stage::invite(int uses) const {
    const QStringList arguments{u"invite"_s, u"--data"_s, serverData(), u"--uses"_s, QString::number(uses)};
    return QString::fromUtf8(ProgramRun(u"sotto-server"_s, arguments).finish());
}

std::unique_ptr<ProgramRun> Stage::cli(const QString& member, const QStringList& arguments) const {
    return std::make_unique<ProgramRun>(u"sotto-cli"_s,
                                        QStringList{u"--profile"_s, path(member), u"--json"_s} + arguments);
}

void Stage::join(const QString& member) const {
    cli(member, {u"join"_s, invite(), u"--name"_s, member})->finish();
}

void Stage::introduce(const QString& one, const QString& other) const {
    join(one);
    join(other);
    cli(one, {u"request"_s, other})->finish();
    cli(other, {u"accept"_s, one})->finish();
    cli(one, {u"receive"_s})->finish();
    cli(other, {u"receive"_s})->finish();
}

} // namespace sotto::bench
