#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include <deque>

namespace sotto::bench {

/// Programs that run until this goes, with a folder of their own as their home. Throws Failure.
class Helpers {
public:
    Helpers() = default;
    Q_DISABLE_COPY_MOVE(Helpers)
    ~Helpers();

    QString path(const QString& name) const { return m_folder.filePath(name); }
    void write(const QString& name, const QByteArray& content) const;
    QProcess& start(const QString& program, const QStringList& arguments, const QString& home = {});
    void run(const QString& program, const QStringList& arguments);

private:
    QTemporaryDir m_folder;
    std::deque<QProcess> m_processes;
};

/// PulseAudio's names.
struct SoundDevices {
    QByteArray microphone;
    QByteArray loudspeaker;
};

bool hasMumble();
/// Starts Mumble's server and a client on each pair of devices. They send all the time, and otherwise keep
/// their defaults.
void startMumble(Helpers& helpers, const std::vector<SoundDevices>& people);

} // namespace sotto::bench
