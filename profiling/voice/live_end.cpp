#include "profiling/voice/live_end.h"

#include "profiling/harness/suite.h"
#include "profiling/speech/simulated_call.h"
#include "profiling/voice/bare_seat.h"

#include <QCoreApplication>

#include <ctime>

namespace sotto::bench {
namespace {

double threadCpuSeconds() {
    timespec used{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::duration<double>(std::chrono::seconds(used.tv_sec) +
                                         std::chrono::nanoseconds(used.tv_nsec))
        .count();
}

} // namespace

std::optional<voice::Capture> TapeDevice::capture() {
    if (began == SteadyClock::time_point())
        began = SteadyClock::now();
    if (!m_clock.takeDue())
        return std::nullopt;
    return voice::Capture{blockOf(m_input, std::ssize(playTimes))};
}

void TapeDevice::play(const voice::Block& block) {
    playTimes.push_back(SteadyClock::now());
    output.insert(output.end(), block.begin(), block.end());
    cpuSeconds = threadCpuSeconds();
}

LiveEnd::LiveEnd(const crypto::Provider& crypto, RawClient connection, const protocol::CallId& call,
                 const voice::DeviceFactory& makeDevice, const Options& options)
    : key(randomVoiceKey(crypto, call, protocol::voiceSource(crypto, call, connection.address))),
      m_client(std::move(connection)), m_engine(crypto, makeDevice, options.desk) {
    QObject::connect(&m_engine, &voice::Engine::reported, &m_engine,
                     [this](const voice::MediaReport& report) { m_report = report; });
    m_engine.useSeat(takeSeat(m_client, call), QHostAddress::LocalHost,
                     options.port.value_or(serverPortOf(m_client)));
    m_engine.post([own = key, isShort = options.hasShortFrames](voice::Pipeline& pipeline) {
        pipeline.transmitter.useShortFrames(isShort);
        pipeline.transmitter.useKeyNow(*own);
    });
    for (const QDeadlineTimer deadline(Patience); !m_report.overUdp;) {
        ensure(!deadline.hasExpired(), "The server did not answer on UDP.");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

void LiveEnd::listenTo(const std::shared_ptr<const voice::VoiceKey>& other) {
    m_engine.post([other](voice::Pipeline& pipeline) { pipeline.mixer.addKey(*other); });
}

const voice::MediaReport& LiveEnd::report() {
    QCoreApplication::processEvents();
    return m_report;
}

} // namespace sotto::bench
