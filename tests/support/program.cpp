#include "tests/support/program.h"

#include <QDir>
#include <QDirIterator>
#include <QJsonDocument>
#include <QTest>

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
    m_process.start(path(name), arguments);
    if (!m_process.waitForStarted(PatienceMs))
        qFatal("cannot start %s", qPrintable(path(name)));
}

Program::~Program() {
    kill();
}

QString Program::path(const QString& name) {
    return QDir(QStringLiteral(SOTTO_BIN_DIR)).absoluteFilePath(name);
}

const Outcome& Program::soFar() {
    m_outcome.out += m_process.readAllStandardOutput();
    m_outcome.err += m_process.readAllStandardError();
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
    m_process.terminate();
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
        if (file.open(QIODevice::ReadOnly))
            contents += file.readAll();
    }
    return contents;
}

bool copyFolder(const QString& from, const QString& to) {
    return QDir(to).removeRecursively() && QProcess::execute(u"cp"_s, {u"-a"_s, from, to}) == 0;
}

} // namespace sotto::test
