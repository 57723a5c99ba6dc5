#include "client/hardware/sound_card.h"
#include "profiling/harness/timing.h"
#include "profiling/relay/sotto_subject.h"
#include "profiling/voice/live_end.h"
#include "profiling/voice/mumble.h"
#include "profiling/voice/parts.h"

#include <QThread>

namespace sotto::bench {
namespace {

constexpr int DeviceRounds = 3;
/// For the programs to connect, and for their buffers to settle.
constexpr auto SettlingTime = 7s;
constexpr auto LongestDeviceDelay = 400ms;

const std::vector<SoundDevices>& deviceUsers() {
    static const std::vector<SoundDevices> people{{"microphone", "unheard"}, {"silence", "ear"}};
    return people;
}

/// One stereo sink carries what is spoken on its left and what is played on its right, so that one recording
/// has both on one clock.
void startSoundServer(Helpers& helpers) {
    const QString socket = helpers.path(u"socket"_s);
    qputenv("PULSE_SERVER", "unix:" + socket.toUtf8());
    qputenv("PULSE_COOKIE", helpers.path(u"cookie"_s).toUtf8());
    QStringList arguments{u"-n"_s, u"--exit-idle-time=-1"_s, u"--use-pid-file=no"_s};
    const QString side = u" channels=1 channel_map=mono remix=no master_channel_map="_s;
    for (const QString& module :
         QStringList{u"null-sink sink_name=unheard rate=48000 channels=1 norewinds=1"_s,
                     u"null-sink sink_name=quiet rate=48000 channels=1 norewinds=1"_s,
                     u"null-sink sink_name=both rate=48000 channels=2 norewinds=1"_s,
                     u"remap-source source_name=silence master=quiet.monitor"_s,
                     u"remap-source source_name=microphone master=both.monitor%1front-left"_s.arg(side),
                     u"remap-sink sink_name=mouth master=both%1front-left"_s.arg(side),
                     u"remap-sink sink_name=ear master=both%1front-right"_s.arg(side),
                     u"native-protocol-unix auth-anonymous=1 socket=%1"_s.arg(socket)})
        arguments << u"-L"_s << u"module-"_s + module;
    helpers.start(u"pulseaudio"_s, arguments);
    for (const QDeadlineTimer deadline(Patience); !QFile::exists(socket); QThread::msleep(20))
        ensure(!deadline.hasExpired(), "PulseAudio did not start.");
}

/// From the one's microphone to the other's loudspeaker, in milliseconds.
double delayOnDevices(const VoiceRun& run) {
    Helpers helpers;
    Sound speech = joined(run.sentences);
    speech.resize(samplesIn(SettlingTime + run.duration));
    helpers.write(u"speech"_s,
                  QByteArray(reinterpret_cast<const char*>(speech.data()), 2 * std::ssize(speech)));
    const QStringList format{u"--raw"_s, u"--format=s16ne"_s, u"--rate=48000"_s, u"--latency-msec=200"_s};
    helpers.start(u"pacat"_s, format + QStringList{u"--channels=1"_s, u"--device=mouth"_s, u"speech"_s});
    QThread::sleep(SettlingTime.count());
    QProcess& recorder =
        helpers.start(u"parec"_s, format + QStringList{u"--channels=2"_s, u"--device=both.monitor"_s});
    Sound both(2 * samplesIn(run.duration + LongestDeviceDelay));
    while (recorder.bytesAvailable() < 2 * std::ssize(both))
        ensure(recorder.waitForReadyRead(), "PulseAudio gives no sound.");
    recorder.read(reinterpret_cast<char*>(both.data()), 2 * std::ssize(both));

    std::array<Sound, 2> sides;
    for (std::size_t index = 0; index < both.size(); ++index)
        sides.at(index % 2).push_back(both[index]);
    ensure(voice::loudnessOf(sides[1]) > voice::SpeechLoudness, "The speech did not arrive.");
    return static_cast<double>(lagOf(sides[0], sides[1], LongestDeviceDelay)) / samplesIn(1ms);
}

double delayOfSotto(const VoiceRun& run, const SottoSubject& server) {
    const auto call = run.crypto.randomId<protocol::CallId>();
    std::deque<LiveEnd> ends;
    for (const SoundDevices& devices : deviceUsers()) {
        const auto controls = std::make_shared<hardware::SoundControls>();
        controls->choose(hardware::SoundWay::Input, devices.microphone);
        controls->choose(hardware::SoundWay::Output, devices.loudspeaker);
        ends.emplace_back(
            run.crypto, server.connect(static_cast<int>(ends.size())), call,
            [controls] { return std::make_shared<hardware::SoundCard>(controls); }, LiveEnd::Options());
    }
    ends[0].listenTo(ends[1].key);
    ends[1].listenTo(ends[0].key);
    return delayOnDevices(run);
}

double delayOfMumble(const VoiceRun& run) {
    Helpers helpers;
    startMumble(helpers, deviceUsers());
    return delayOnDevices(run);
}

QString spreadOf(const Samples& delays) {
    return u"the median of three calls, from %1 to %2"_s.arg(readable(std::ranges::min(delays)),
                                                             readable(std::ranges::max(delays)));
}

} // namespace

void measureDeviceDelay(const VoiceRun& run) {
    run.report.heading(u"Delay from microphone to loudspeaker, on PulseAudio's virtual devices"_s);
    Helpers helpers;
    startSoundServer(helpers);
    const Population population(run.crypto, 2, 2);
    const SottoSubject server(population, usableCores().back());
    Samples ours;
    Samples theirs;
    for (int round = 0; round < DeviceRounds; ++round) {
        ours.push_back(delayOfSotto(run, server));
        if (hasMumble())
            theirs.push_back(delayOfMumble(run));
    }
    run.report.figure(u"voice.device_delay_ms"_s, median(ours), u"ms"_s, spreadOf(ours));
    if (theirs.empty()) {
        run.report.note(u"Mumble is not installed. scripts/setup installs it."_s);
        return;
    }
    run.report.figure(u"voice.mumble_delay_ms"_s, median(theirs), u"ms"_s, spreadOf(theirs));
    run.report.figure(u"voice.delay_against_mumble"_s, median(ours) / median(theirs), u"x"_s,
                      u"below 1 is sooner"_s);
}

} // namespace sotto::bench
