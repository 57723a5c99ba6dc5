#pragma once

#include "tests/support/program.h"

#include <QTemporaryDir>

namespace sotto::test {

/// A real sotto-server on loopback, with its data in a temporary folder.
class ServerProcess {
public:
    /// Starts it, on a free port the first time and on the same port after that.
    [[nodiscard]] bool start(const QStringList& options = {});
    /// SIGTERM.
    Outcome stop();
    /// SIGKILL.
    void kill();

    quint16 port() const { return m_port; }
    QString address() const;
    QString dataPath() const { return m_folder.filePath(u"data"_s); }
    qint64 processId() const { return m_program->process().processId(); }
    /// All that every run has printed.
    QByteArray log();

    /// Runs an admin command on this server's data.
    Outcome admin(const QStringList& arguments) const;
    QString invite(const QStringList& options = {}) const;

private:
    QTemporaryDir m_folder;
    std::unique_ptr<Program> m_program;
    quint16 m_port = 0;
    QByteArray m_earlierLog;
};

} // namespace sotto::test
