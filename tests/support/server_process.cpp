#include "tests/support/server_process.h"

namespace sotto::test {

bool ServerProcess::start(const QStringList& options) {
    m_earlierLog = log();
    m_program.reset();
    m_program = std::make_unique<Program>(
        u"sotto-server"_s,
        QStringList{u"run"_s, u"--data"_s, dataPath(), u"--listen"_s, address()} + options);
    const QByteArray announcement = "listening on 127.0.0.1:";
    if (!m_program->waitForOutput(announcement)) {
        qWarning() << "the server did not start:" << m_program->soFar().err;
        return false;
    }
    const QByteArray& out = m_program->soFar().out;
    m_port = out.sliced(out.indexOf(announcement) + announcement.size()).split('\n').first().toUShort();
    return m_port != 0;
}

Outcome ServerProcess::stop() {
    return m_program->terminate();
}

void ServerProcess::kill() {
    m_program->kill();
}

QString ServerProcess::address() const {
    return u"127.0.0.1:%1"_s.arg(m_port);
}

QByteArray ServerProcess::log() {
    if (!m_program)
        return {};
    const Outcome& printed = m_program->soFar();
    return m_earlierLog + printed.out + printed.err;
}

Outcome ServerProcess::admin(const QStringList& arguments) const {
    return Program(u"sotto-server"_s, arguments + QStringList{u"--data"_s, dataPath()}).finish();
}

QString ServerProcess::invite(const QStringList& options) const {
    return QString::fromUtf8(admin(QStringList{u"invite"_s} + options).out).trimmed();
}

} // namespace sotto::test
