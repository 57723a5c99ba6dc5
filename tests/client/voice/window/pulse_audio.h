#pragma once

#include "tests/client/voice/wav_bytes.h"
#include "tests/support/program.h"

#include <QDeadlineTimer>
#include <QTemporaryDir>
#include <QTest>

#include <deque>

namespace sotto::test {

/// A sound server of the test's own, with no hardware, which this process and its children use from now on.
/// For each person it has the null sink NAME_room, whose sound the source NAME_microphone picks up, and the
/// null sink NAME_speaker.
class PulseAudio {
public:
    static bool isInstalled() { return !tool(u"pulseaudio"_s).isEmpty() && !tool(u"pactl"_s).isEmpty(); }

    /// One that runs is killed first.
    [[nodiscard]] bool start(const QStringList& people) {
        const QString socket = m_folder.filePath(u"socket"_s);
        m_server.reset();
        QFile::remove(socket);
        qputenv("PULSE_SERVER", "unix:" + socket.toUtf8());
        qputenv("PULSE_COOKIE", m_folder.filePath(u"cookie"_s).toUtf8());
        auto environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"})
            environment.insert(QString::fromUtf8(name), m_folder.path());
        QStringList arguments{u"-n"_s, u"--exit-idle-time=-1"_s, u"--use-pid-file=no"_s, u"--realtime=no"_s,
                              u"--high-priority=no"_s};
        for (const QString& name : people) {
            for (const QString& sink : {name + "_room"_L1, name + "_speaker"_L1}) {
                arguments << u"-L"_s
                          << u"module-null-sink sink_name=%1 rate=48000 channels=1 norewinds=1 "
                             "sink_properties=device.description=%1"_s.arg(sink);
            }
        }
        arguments << u"-L"_s << u"module-native-protocol-unix auth-anonymous=1 socket="_s + socket;
        m_server.emplace(tool(u"pulseaudio"_s), arguments, environment);
        return QTest::qWaitFor([&] { return QFile::exists(socket); }, PatienceMs);
    }

    /// Gives what unload() takes. Sotto hides monitor sources, so a microphone is a remapped one.
    QString plugMicrophone(const QString& name) const {
        return load({u"module-remap-source"_s, u"master=%1_room.monitor"_s.arg(name),
                     u"source_name=%1_microphone"_s.arg(name),
                     u"source_properties=device.description=%1_microphone"_s.arg(name)});
    }

    QString loopSpeakerIntoRoom(const QString& name, std::chrono::milliseconds delay) const {
        return load({u"module-loopback"_s, u"source=%1_speaker.monitor"_s.arg(name),
                     u"sink=%1_room"_s.arg(name), u"latency_msec=%1"_s.arg(delay.count()),
                     u"adjust_time=0"_s});
    }

    [[nodiscard]] static bool unload(const QString& module) {
        return control({u"unload-module"_s, module}).exitCode == 0;
    }
    /// How many streams record, from any source.
    static qsizetype recorders() {
        return control({u"list"_s, u"short"_s, u"source-outputs"_s}).out.count("protocol-native");
    }

    static qsizetype players() {
        return control({u"list"_s, u"short"_s, u"sink-inputs"_s}).out.count("protocol-native");
    }

    /// Repeats `sound` in that person's room for some minutes, or until the result goes.
    std::unique_ptr<Program> speak(const QString& name, const Sound& sound) const {
        const QString path = m_folder.filePath(name + ".wav"_L1);
        if (!writeFile(path, wavBytes(bench::joined(std::vector(samplesIn(200s) / sound.size(), sound)), {})))
            qFatal("cannot write a sound file");
        return std::make_unique<Program>(
            tool(u"paplay"_s), QStringList{u"--device=%1_room"_s.arg(name), u"--latency-msec=100"_s, path});
    }

    /// What comes out of those sinks for that long, from now on.
    static std::vector<Sound> listen(const QStringList& sinks, std::chrono::milliseconds time) {
        std::deque<Program> recorders;
        for (const QString& sink : sinks) {
            recorders.emplace_back(tool(u"parec"_s),
                                   QStringList{u"--device=%1.monitor"_s.arg(sink), u"--format=s16ne"_s,
                                               u"--rate=48000"_s, u"--channels=1"_s, u"--latency-msec=50"_s});
        }
        std::vector<Sound> sounds;
        for (Program& recorder : recorders) {
            const std::span bytes = std::as_writable_bytes(std::span(sounds.emplace_back(samplesIn(time))));
            if (!QTest::qWaitFor([&] { return recorder.soFar().out.size() >= std::ssize(bytes); },
                                 PatienceMs))
                qFatal("the sound server gives no sound");
            std::memcpy(bytes.data(), recorder.soFar().out.constData(), bytes.size());
        }
        return sounds;
    }

    /// Waits for half a second in which that person's loudspeaker plays the tone, or in which it does not.
    [[nodiscard]] static bool plays(const QString& name, int hertz, bool wanted = true) {
        for (const QDeadlineTimer deadline(PatienceMs); !deadline.hasExpired();) {
            const int tenths = tenthsOf(hertz, listen({name + "_speaker"_L1}, 500ms).front());
            if (wanted ? tenths >= 2 : tenths == 0)
                return true;
        }
        return false;
    }

private:
    static QString tool(const QString& name) { return Program::tool(name); }
    static Outcome control(const QStringList& arguments) {
        return Program(tool(u"pactl"_s), arguments).finish();
    }

    static QString load(const QStringList& module) {
        return QString::fromUtf8(control(QStringList{u"load-module"_s} + module).out).trimmed();
    }

    QTemporaryDir m_folder;
    std::optional<Program> m_server;
};

} // namespace sotto::test
