#pragma once

#include "tests/support/program.h"

#include <QFile>
#include <QTemporaryDir>
#include <QTest>

namespace sotto::test {

/// A real, unlocked gnome-keyring, on a session bus of its own, with its files in a temporary folder.
class PrivateKeyring {
public:
    static bool isInstalled() {
        return !tool("dbus-daemon").isEmpty() && !tool("dbus-send").isEmpty() &&
               !tool("gnome-keyring-daemon").isEmpty();
    }

    /// For DBUS_SESSION_BUS_ADDRESS.
    QString address() const { return "unix:path="_L1 + m_folder.filePath(u"bus"_s); }
    pid_t daemonId() const { return static_cast<pid_t>(m_daemon->process().processId()); }

    /// After stop(), it comes back with the entries that it had.
    [[nodiscard]] bool start() {
        if (!m_bus && !startBus())
            return false;
        QProcessEnvironment environment;
        environment.insert(u"HOME"_s, m_folder.path());
        environment.insert(u"XDG_RUNTIME_DIR"_s, m_folder.path());
        environment.insert(u"DBUS_SESSION_BUS_ADDRESS"_s, address());
        m_daemon = std::make_unique<Program>(
            tool("gnome-keyring-daemon"),
            QStringList{u"--foreground"_s, u"--unlock"_s, u"--components=secrets"_s}, environment);
        m_daemon->process().write("the login password");
        m_daemon->process().closeWriteChannel();
        return QTest::qWaitFor([this] { return entries() >= 0; }, PatienceMs);
    }

    /// Leaves a bus on which nobody keeps secrets.
    void stop() { m_daemon.reset(); }

    /// How many secrets it holds, or -1 if it cannot be asked.
    qsizetype entries() const {
        const Outcome reply =
            Program(tool("dbus-send"),
                    {"--bus="_L1 + address(), u"--print-reply"_s, u"--dest=org.freedesktop.secrets"_s,
                     u"/org/freedesktop/secrets/aliases/default"_s, u"org.freedesktop.DBus.Properties.Get"_s,
                     u"string:org.freedesktop.Secret.Collection"_s, u"string:Items"_s})
                .finish();
        return reply.exitCode == 0 ? reply.out.count("object path") : -1;
    }

private:
    static QString tool(const char* name) { return Program::tool(QString::fromLatin1(name)); }

    /// The bus knows no services, so it never starts a keyring of the user's.
    bool startBus() {
        QFile configuration(m_folder.filePath(u"bus.conf"_s));
        if (!configuration.open(QIODevice::WriteOnly))
            return false;
        configuration.write("<busconfig><listen>" + address().toUtf8() +
                            "</listen><policy context='default'><allow own='*'/><allow send_destination='*'/>"
                            "<allow receive_sender='*'/></policy></busconfig>");
        configuration.close();
        m_bus = std::make_unique<Program>(
            tool("dbus-daemon"),
            QStringList{u"--config-file"_s, configuration.fileName(), u"--print-address"_s});
        return m_bus->waitForOutput("\n");
    }

    QTemporaryDir m_folder;
    std::unique_ptr<Program> m_bus;
    std::unique_ptr<Program> m_daemon;
};

} // namespace sotto::test
