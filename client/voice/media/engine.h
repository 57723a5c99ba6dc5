#pragma once

#include "client/voice/media/pipeline.h"
#include "client/voice/video/desk.h"
#include "common/protocol/frame.h"

#include <QHostAddress>
#include <QThread>

namespace sotto::voice {

struct MediaReport {
    std::map<protocol::VoiceSource, VoiceState> voices;
    bool speaking = false;
    bool overUdp = false;
};

/// Runs a pipeline between a device and the network, and video beside it, on a thread of its own: the media
/// thread, which no disk and no window holds up. The object belongs to the thread that made it, where its
/// signals arrive.
class Engine : public QObject {
    Q_OBJECT

public:
    /// `crypto` outlives the engine. Without a desk it neither sends nor receives video.
    Engine(const crypto::Provider& crypto, const DeviceFactory& makeDevice,
           const std::shared_ptr<VideoDesk>& desk = {});
    /// Returns once the device has been let go.
    ~Engine() override;

    /// Runs `work` on the media thread, in order, between two blocks.
    void post(std::function<void(Pipeline&)> work);
    /// Frames go by UDP whenever that works, and otherwise through tunnel().
    void useSeat(protocol::SeatGrant grant, const QHostAddress& server, quint16 port);
    void leaveSeat();
    /// For whatever came over TLS. It takes sound and video.
    void receive(const protocol::Frame& frame);

Q_SIGNALS:
    /// To be sent over TLS as it is.
    void tunnel(const QByteArray& frame);
    /// Ten times a second.
    void reported(const sotto::voice::MediaReport& report);

private:
    class Loop;

    void toMedia(std::function<void()> task);

    QThread m_thread;
    // Only the media thread touches these.
    QObject m_worker;
    std::unique_ptr<Loop> m_loop;
};

} // namespace sotto::voice
