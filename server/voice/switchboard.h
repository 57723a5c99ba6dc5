#pragma once

#include "server/routing/call_service.h"
#include "server/voice/video_relay.h"

#include <map>
#include <unordered_map>

namespace sotto::server {

/// Seats devices in calls, and passes each one's sealed frames on to the others. It keeps nothing on disk,
/// and knows no conversation: a call exists while someone sits in it.
class Switchboard final : public CallService {
public:
    /// `crypto` outlives the switchboard.
    explicit Switchboard(const crypto::Provider& crypto) : m_crypto(crypto) {}

    /// Without a UDP port, all calls go over TLS. Leaves the reason for a failure in errno.
    [[nodiscard]] bool listen(Poller& poller, const Endpoint& endpoint) {
        return m_port.open(poller, endpoint);
    }

    void join(const Request& request, const QJsonObject& fields) override;
    void leave(const Request& request, const QJsonObject& fields) override;
    void peek(const Request& request, const QJsonObject& fields) override;
    void receive(const Session& session, const protocol::Frame& frame) override;
    void closed(const Session& session) override { vacate(session); }

    /// Lets calls span nodes. `trunk` outlives every seat.
    void connect(Trunk& trunk) { m_trunk = &trunk; }
    /// Tells the seats here, if there are any, who is in that call.
    void announceRoster(const protocol::CallId& call) const;
    /// What another node has given to Trunk::forward().
    void receiveFromTrunk(const protocol::CallId& call, protocol::VoiceSource source,
                          protocol::DatagramKind kind, ByteView body);

    std::size_t callCount() const { return m_calls.size(); }
    std::size_t seatCount() const { return m_seats.size(); }
    /// Of sound. Counts each recipient.
    qint64 forwardedFrames() const { return m_forwarded; }

private:
    struct Call {
        Call(const protocol::CallId& id, UdpPort& port, Trunk* trunk) : video(id, seats, port, trunk) {}

        Seats seats;
        VideoRelay video;
    };

    Result<protocol::SeatGrant> seat(const SessionPtr& session, const protocol::CallId& call);
    void vacate(const Session& session);
    void seatsChanged(const protocol::CallId& call) const;
    std::vector<protocol::DeviceAddress> seatedHere(const protocol::CallId& call) const;
    /// On all nodes, each once.
    std::vector<protocol::DeviceAddress> seated(const protocol::CallId& call) const;
    void receiveDatagram(const UdpPath& from, ByteView bytes);
    void answerProbe(Seat& seat, const UdpPath& from, ByteView cookie);
    void take(Seat& sender, protocol::DatagramKind kind, ByteView body, protocol::MediaTime now);
    void sendToOthers(const Seats& seats, protocol::VoiceSource source, ByteView frame);

    const crypto::Provider& m_crypto;
    Trunk* m_trunk = nullptr;
    UdpPort m_port{[this](const UdpPath& from, ByteView bytes) { receiveDatagram(from, bytes); }};
    std::unordered_map<const Session*, Seat> m_seats;
    std::unordered_map<protocol::Ticket, Seat*> m_tickets;
    std::map<protocol::CallId, Call> m_calls;
    qint64 m_forwarded = 0;
};

} // namespace sotto::server
