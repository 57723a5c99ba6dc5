#include "tests/support/program.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonDocument>
#include <QTest>

#ifdef Q_OS_WIN
#include <windows.h>
#endif

namespace sotto::test {

QList<QJsonObject> Outcome::objects() const {
    QList<QByteArray> lines = out.split('\n');
    lines.removeLast();
    QList<QJsonObject> parsed;
    for (const QByteArray& line : lines)
        parsed.append(QJsonDocument::fromJson(line).object());
    return parsed;
}

QStringList Outcome::values(const QString& field) const {
    QStringList found;
    for (const QJsonObject& object : objects())
        found.append(object[field].toVariant().toString());
    return found;
}

bool Outcome::failedWith(int code, const QString& cause) const {
    const bool matches =
        exitCode == code && out.isEmpty() && err.count('\n') == 1 && QString::fromUtf8(err).contains(cause);
    if (!matches)
        qWarning() << "exit" << exitCode << "out" << out.left(500) << "err" << err.left(500);
    return matches;
}

Program::Program(const QString& name, const QStringList& arguments, const QProcessEnvironment& environment) {
    m_process.setProcessEnvironment(environment);
#ifdef Q_OS_WIN
    // Under Wine the server and the tools are Linux's, and a program of tests/wine stands in for each.
    if (QFile::exists(path(name) + ".exe"_L1))
        m_process.start(path(name) + ".exe"_L1, arguments);
    else
        m_process.start(path(u"on-linux.exe"_s), QStringList{path(name)} + arguments);
#else
    m_process.start(path(name), arguments);
#endif
    if (!m_process.waitForStarted(PatienceMs))
        qFatal("cannot start %s", qPrintable(path(name)));
}

Program::~Program() {
    kill();
}

QString Program::path(const QString& name) {
    return QDir::isAbsolutePath(name) ? name : QStringLiteral(SOTTO_BIN_DIR "/") + name;
}

QString Program::tool(const QString& name) {
    const QString path = "/usr/bin/"_L1 + name;
    return QFile::exists(path) ? path : QString();
}

const Outcome& Program::soFar() {
    m_outcome.out += m_process.readAllStandardOutput();
    m_outcome.err += m_process.readAllStandardError();
    // Wine says this in a namespace of its own, whenever a program asks about the drive.
    if (m_outcome.err.startsWith("wine: Read access denied"))
        m_outcome.err.remove(0, m_outcome.err.indexOf('\n') + 1);
    return m_outcome;
}

bool Program::waitForOutput(const QByteArray& text) {
    std::ignore = QTest::qWaitFor([&] { return soFar().out.contains(text) || !isRunning(); }, PatienceMs);
    return soFar().out.contains(text);
}

Outcome Program::finish(const QByteArray& input) {
    if (isRunning() && !input.isEmpty())
        m_process.write(input);
    m_process.closeWriteChannel();
    if (QTest::qWaitFor([&] { return !isRunning(); }, PatienceMs) &&
        m_process.exitStatus() == QProcess::NormalExit)
        m_outcome.exitCode = m_process.exitCode();
    return soFar();
}

Outcome Program::terminate() {
#ifdef Q_OS_WIN
    // Windows has no such request. Ctrl+C would end sotto-cli at once, as SIGTERM does.
    const QByteArray standIn = "on-linux-" + QByteArray::number(m_process.processId());
    HANDLE request = ::OpenEventA(EVENT_MODIFY_STATE, FALSE, standIn.constData());
    if (!::SetEvent(request))
        m_process.kill();
    ::CloseHandle(request);
#else
    m_process.terminate();
#endif
    return finish();
}

Outcome Program::kill() {
    m_process.kill();
    m_process.waitForFinished(PatienceMs);
    return soFar();
}

QByteArray contentsOf(const QString& folder) {
    QByteArray contents;
    for (QDirIterator files(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
         files.hasNext();) {
        QFile file(files.next());
        // Wine keeps the mark of a download as a second file.
        if (!file.fileName().endsWith(":Zone.Identifier"_L1) && file.open(QIODevice::ReadOnly))
            contents += file.readAll();
    }
    return contents;
}

bool copyFolder(const QString& from, const QString& to) {
    return QDir(to).removeRecursively() && Program(u"/bin/cp"_s, {u"-a"_s, from, to}).finish().exitCode == 0;
}

} // namespace sotto::test
