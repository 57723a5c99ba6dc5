#include "client/cli/call_video.h"
#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/voice/phone.h"
#include "client/voice/sound/file_device.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <cmath>

namespace sotto::cli {
namespace {

/// One run of `call`.
class FileCall : public QObject {
public:
    FileCall(Job& job, std::shared_ptr<voice::FileDevice> device, std::shared_ptr<CallVideo> video)
        : QObject(&job), m_job(job), m_device(std::move(device)), m_video(std::move(video)) {
        m_phone.emplace(job.environment(), job.client());
        connect(&*m_phone, &voice::Phone::statusChanged, this, &FileCall::follow);
        connect(&*m_phone, &voice::Phone::ended, this, &FileCall::conclude);
        connect(&m_watch, &QTimer::timeout, this, [this] {
            if (m_device->isFinished())
                m_phone->hangUp();
        });
        // The phone must go before the client, which goes before the job's children do.
        connect(qApp, &QCoreApplication::aboutToQuit, this, [this] { m_phone.reset(); });
    }

    void join(const QString& conversation) {
        const voice::CallOptions options{m_job.invocation().timeout, true, m_video->desk()};
        if (m_job.check(m_phone->join(conversation, [device = m_device] { return device; }, options)))
            m_job.setWaiting(false);
    }

private:
    void follow(const voice::CallStatus& status) {
        m_video->follow(status.others);
        if (status.phase == voice::CallStatus::Phase::Calling && !std::exchange(m_saidCalling, true))
            printProgress(u"Calling…"_s);
        for (const voice::Attendee& other : status.others) {
            if (!other.connected || m_met.contains(other.name))
                continue;
            m_met.append(other.name);
            m_job.print({{u"type"_s, u"joined"_s}, {u"name"_s, other.name}},
                        other.name + " is in the call"_L1);
            if (!m_job.flush())
                return;
            begin();
        }
        if (status.phase == voice::CallStatus::Phase::Alone)
            begin();
        if (status.phase != voice::CallStatus::Phase::Talking)
            return;
        m_overUdp = status.overUdp;
        // Someone whose sound never comes must not keep the command waiting for ever.
        if (!std::exchange(m_hadCompany, true))
            QTimer::singleShot(m_job.invocation().timeout, this, &FileCall::begin);
    }

    void begin() {
        m_device->start();
        m_video->start();
        m_watch.start(voice::BlockTime);
    }

    void conclude(const voice::CallEnd& end) {
        m_watch.stop();
        m_job.setWaiting(true);
        if (end.reason == voice::CallEnd::Reason::HungUp) {
            if (const Result<> filmed = m_video->finish();
                !m_job.check(m_device->commit()) || !m_job.check(filmed))
                return;
            const double seconds = std::chrono::duration<double>(m_device->elapsed()).count();
            const QString transport = m_overUdp ? u"udp"_s : u"tls"_s;
            m_job.print({{u"type"_s, u"ended"_s}, {u"seconds"_s, seconds}, {u"transport"_s, transport}},
                        u"The call ended after %1 s, over %2."_s.arg(seconds).arg(transport.toUpper()));
            if (m_job.flush())
                m_job.finishWhenSettled();
            return;
        }
        // The others are told that the call is over before the job ends.
        const Job::Step fail = [this, end] {
            if (end.error)
                m_job.fail(*end.error);
            else
                m_job.finish(ExitCode::Failed, explain(end.reason));
        };
        m_job.onSilence(fail);
        m_job.whenSettled(fail);
    }

    static QString explain(voice::CallEnd::Reason reason) {
        if (reason == voice::CallEnd::Reason::Declined)
            return u"The call was declined. Send a message instead."_s;
        if (reason == voice::CallEnd::Reason::OthersLeft)
            return u"The other side hung up before the call began. Call again."_s;
        return u"Nobody answered. Call again later, or wait longer with --timeout."_s;
    }

    Job& m_job;
    std::shared_ptr<voice::FileDevice> m_device;
    std::shared_ptr<CallVideo> m_video;
    std::optional<voice::Phone> m_phone;
    QTimer m_watch;
    QStringList m_met;
    bool m_saidCalling = false;
    bool m_hadCompany = false;
    bool m_overUdp = false;
};

/// Null if it has ended the job.
std::shared_ptr<voice::FileDevice> openSoundFiles(Job& job) {
    const Invocation& invocation = job.invocation();
    if (QFileInfo::exists(invocation.input) && QFileInfo(invocation.input) == QFileInfo(invocation.output)) {
        job.finish(ExitCode::Usage, u"--input and --output name the same file. Record into another one."_s);
        return nullptr;
    }
    auto input = invocation.input.isEmpty() ? std::unique_ptr<voice::WavReader>()
                                            : voice::WavReader::open(invocation.input);
    if (input.is(ErrorCode::Malformed)) {
        job.finish(ExitCode::Failed,
                   u"%1 is not a WAV file that can be played (%2). Convert it to one."_s.arg(
                       invocation.input, input.error().detail));
    }
    if (job.isOver() || !job.check(input))
        return nullptr;
    auto output = invocation.output.isEmpty() ? std::unique_ptr<voice::WavWriter>()
                                              : voice::WavWriter::create(invocation.output);
    if (!job.check(output))
        return nullptr;
    const qint64 blocks = std::llround(std::chrono::duration<double>(*invocation.seconds) / voice::BlockTime);
    return std::make_shared<voice::FileDevice>(*std::move(input), *std::move(output),
                                               std::max(blocks, qint64{1}));
}

} // namespace

void runCall(Job& job) {
    const auto device = openSoundFiles(job);
    const auto video = device ? CallVideo::open(job) : nullptr;
    if (!video || !job.openProfile())
        return;
    if (job.invocation().input.isEmpty())
        printError(u"There is no microphone, so you can only listen. Give one with --input."_s);
    auto* call = new FileCall(job, device, video);
    job.whenCaughtUp([&job, call] { call->join(job.argument(0).trimmed().toLower()); });
}

} // namespace sotto::cli
