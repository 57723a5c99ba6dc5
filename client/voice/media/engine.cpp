#include "client/voice/media/engine.h"

#include "client/voice/media/udp_link.h"

namespace sotto::voice {
namespace {

/// Half a block, which is the most that a captured block waits.
constexpr auto PollInterval = 5ms;
constexpr int BlocksPerReport = 10;
/// A thread that has fallen behind still takes a new key between rounds.
constexpr int MostBlocksAtOnce = 10;

} // namespace

class Engine::Loop {
public:
    Loop(Engine& engine, const crypto::Provider& crypto, std::shared_ptr<AudioDevice> device)
        : pipeline(crypto), m_engine(engine), m_crypto(crypto), m_device(std::move(device)) {
        m_timer.setTimerType(Qt::PreciseTimer);
        QObject::connect(&m_timer, &QTimer::timeout, &m_timer, [this] { poll(); });
        m_timer.start(PollInterval);
    }

    void useSeat(const protocol::SeatGrant& grant, const QHostAddress& server, quint16 port) {
        m_link.reset();
        m_isSeated = true;
        // Behind a proxy, the call stays within TLS.
        if (server.isNull())
            return;
        m_link.emplace(m_crypto, grant, server, port,
                       [this](ByteView frame) { pipeline.mixer.receive(frame); });
    }

    void leaveSeat() {
        m_link.reset();
        m_isSeated = false;
    }

    Pipeline pipeline;

private:
    bool isOverUdp() const { return m_link && m_link->isUp(); }

    void poll() {
        for (int count = 0; count < MostBlocksAtOnce; ++count) {
            const auto capture = m_device->capture();
            if (!capture)
                return;
            exchange(*capture);
        }
    }

    void exchange(const Capture& capture) {
        if (m_link)
            m_link->read();
        const Pipeline::Output output = pipeline.exchange(capture);
        m_device->play(output.playback);
        if (output.frame && isOverUdp())
            m_link->send(*output.frame);
        else if (output.frame && m_isSeated)
            toOwner([frame = *output.frame](Engine& engine) { Q_EMIT engine.tunnel(frame); });
        if (++m_blocks % BlocksPerReport == 0) {
            const MediaReport report{pipeline.mixer.states(), pipeline.isSpeaking(), isOverUdp()};
            toOwner([report](Engine& engine) { Q_EMIT engine.reported(report); });
        }
    }

    template <typename Task>
    void toOwner(const Task& task) {
        QMetaObject::invokeMethod(
            &m_engine, [&engine = m_engine, task] { task(engine); }, Qt::QueuedConnection);
    }

    Engine& m_engine;
    const crypto::Provider& m_crypto;
    std::shared_ptr<AudioDevice> m_device;
    bool m_isSeated = false;
    std::optional<UdpLink> m_link;
    QTimer m_timer;
    qint64 m_blocks = 0;
};

Engine::Engine(const crypto::Provider& crypto, const DeviceFactory& makeDevice) {
    m_thread.setObjectName(u"media"_s);
    m_worker.moveToThread(&m_thread);
    m_thread.start(QThread::TimeCriticalPriority);
    toMedia([this, &crypto, makeDevice] { m_loop = std::make_unique<Loop>(*this, crypto, makeDevice()); });
}

Engine::~Engine() {
    toMedia([this] {
        m_loop.reset();
        m_thread.quit();
    });
    m_thread.wait();
}

void Engine::toMedia(std::function<void()> task) {
    QMetaObject::invokeMethod(&m_worker, std::move(task), Qt::QueuedConnection);
}

void Engine::post(std::function<void(Pipeline&)> work) {
    toMedia([this, work = std::move(work)] { work(m_loop->pipeline); });
}

void Engine::useSeat(protocol::SeatGrant grant, const QHostAddress& server, quint16 port) {
    toMedia([this, server, port, shared = std::make_shared<protocol::SeatGrant>(std::move(grant))] {
        m_loop->useSeat(*shared, server, port);
    });
}

void Engine::leaveSeat() {
    toMedia([this] { m_loop->leaveSeat(); });
}

void Engine::receive(ByteView frame) {
    post([copy = frame.toByteArray()](Pipeline& pipeline) { pipeline.mixer.receive(copy); });
}

} // namespace sotto::voice
