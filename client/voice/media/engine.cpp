#include "client/voice/media/engine.h"

#include "client/voice/media/udp_link.h"
#include "client/voice/media/video_exchange.h"
#include "client/voice/video/projector.h"

namespace sotto::voice {
namespace {

using protocol::DatagramKind;
using protocol::FrameType;

/// The most that a captured block or a packet waits.
constexpr auto PollInterval = 2ms;
constexpr int BlocksPerReport = 10;
/// A thread that has fallen behind still takes a new key between rounds.
constexpr int MostBlocksAtOnce = 10;

} // namespace

class Engine::Loop {
public:
    Loop(Engine& engine, const crypto::Provider& crypto, std::shared_ptr<AudioDevice> device,
         const std::shared_ptr<VideoDesk>& desk)
        : pipeline(crypto), m_engine(engine), m_crypto(crypto), m_device(std::move(device)),
          m_projector(desk), m_video(pipeline, *desk,
                                     {[this](ByteView message) { send(DatagramKind::Video, message); },
                                      std::bind_front(&Projector::show, &m_projector),
                                      std::bind_front(&Projector::close, &m_projector)}) {
        m_timer.setTimerType(Qt::PreciseTimer);
        QObject::connect(&m_timer, &QTimer::timeout, &m_timer, [this] { poll(); });
        m_timer.start(PollInterval);
    }

    void useSeat(const protocol::SeatGrant& grant, const QHostAddress& server, quint16 port) {
        m_link.reset();
        m_isSeated = true;
        m_video.setSeated(true);
        // Behind a proxy, the call stays within TLS.
        if (server.isNull())
            return;
        m_link.emplace(m_crypto, grant, server, port, std::bind_front(&Loop::receive, this));
    }

    void leaveSeat() {
        m_link.reset();
        m_isSeated = false;
        m_video.setSeated(false);
    }

    void receive(DatagramKind kind, ByteView body) {
        if (kind == DatagramKind::Video)
            m_video.receive(body, mediaNow());
        else
            pipeline.mixer.receive(body);
    }

    Pipeline pipeline;

private:
    bool isOverUdp() const { return m_link && m_link->isUp(); }

    void poll() {
        if (m_link)
            m_link->read();
        for (int count = 0; count < MostBlocksAtOnce; ++count) {
            const auto capture = m_device->capture();
            if (!capture)
                break;
            exchange(*capture);
        }
        m_video.advance(mediaNow());
    }

    void send(DatagramKind kind, ByteView body) {
        if (isOverUdp()) {
            m_link->write(kind, body);
        } else if (m_isSeated) {
            const FrameType type = protocol::frameTypeOf(kind);
            toOwner(
                [frame = protocol::encodeFrame(type, body)](Engine& engine) { Q_EMIT engine.tunnel(frame); });
        }
    }

    void exchange(const Capture& capture) {
        const Pipeline::Output output = pipeline.exchange(capture);
        m_device->play(output.playback);
        if (output.frame)
            send(DatagramKind::Frame, *output.frame);
        m_video.noteBlock(mediaNow());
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
    /// It keeps the desk.
    Projector m_projector;
    VideoExchange m_video;
    bool m_isSeated = false;
    std::optional<UdpLink> m_link;
    QTimer m_timer;
    qint64 m_blocks = 0;
};

Engine::Engine(const crypto::Provider& crypto, const DeviceFactory& makeDevice,
               const std::shared_ptr<VideoDesk>& desk) {
    m_thread.setObjectName(u"media"_s);
    m_worker.moveToThread(&m_thread);
    m_thread.start(QThread::TimeCriticalPriority);
    toMedia([this, &crypto, makeDevice, desk] {
        m_loop =
            std::make_unique<Loop>(*this, crypto, makeDevice(), desk ? desk : std::make_shared<VideoDesk>());
    });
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

void Engine::receive(const protocol::Frame& frame) {
    if ((frame.type != FrameType::Voice && frame.type != FrameType::Video) ||
        frame.body.size() > protocol::MaxVideoMessageSize)
        return;
    const DatagramKind kind = protocol::datagramKindOf(frame.type);
    toMedia([this, kind, body = frame.body.toByteArray()] { m_loop->receive(kind, body); });
}

} // namespace sotto::voice
