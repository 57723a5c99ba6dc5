#pragma once

#include "common/base/literals.h"

#include <QJsonObject>
#include <QOperatingSystemVersion>
#include <QProcess>

#include <memory>

namespace sotto::test {

/// Long enough for a loaded machine. A test that passes never waits this long.
inline constexpr int PatienceMs = 90'000;

inline constexpr bool OnWindows = QOperatingSystemVersion::currentType() == QOperatingSystemVersion::Windows;
/// As the system says it.
inline constexpr auto NoSpace = OnWindows ? "Disk full"_L1 : "No space left"_L1;

/// What a finished program left.
struct Outcome {
    /// -1 if it crashed, was killed or did not finish.
    int exitCode = -1;
    QByteArray out;
    QByteArray err;

    /// Standard output as one JSON object a line. A last line that was cut off is left out.
    QList<QJsonObject> objects() const;
    /// One field of each of objects().
    QStringList values(const QString& field) const;
    /// It exited with `code`, printed no result, and gave one line of error that holds `cause`.
    bool failedWith(int code, const QString& cause) const;
};

/// One of the project's programs, running. It is killed when this goes. Waits keep the event loop turning.
class Program {
public:
    /// `name` is a program that the build made, or an absolute path.
    Program(const QString& name, const QStringList& arguments,
            const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    static QString path(const QString& name);
    /// The path of one of the system's programs, or nothing if it is not installed.
    static QString tool(const QString& name);

    QProcess& process() { return m_process; }
    bool isRunning() const { return m_process.state() != QProcess::NotRunning; }
    /// All that it has printed so far.
    const Outcome& soFar();
    [[nodiscard]] bool waitForOutput(const QByteArray& text);

    /// Writes `input`, closes standard input and waits for the end.
    Outcome finish(const QByteArray& input = {});
    /// Sends SIGTERM and waits for the end.
    Outcome terminate();
    /// Sends SIGKILL and waits for the end.
    Outcome kill();

private:
    QProcess m_process;
    Outcome m_outcome;
};

/// Every file below `folder`, one after another.
QByteArray contentsOf(const QString& folder);
/// Replaces the folder `to` with a copy of the folder `from`.
[[nodiscard]] bool copyFolder(const QString& from, const QString& to);

} // namespace sotto::test
