#pragma once

#include "server/cluster/bus.h"
#include "server/voice/switchboard.h"

namespace sotto::server {

/// Joins the nodes' switchboards. Each node seats its own devices and tells all others, again and again, so
/// no node is a call's home: the seats of one that dies expire, and its devices sit down elsewhere.
class CallTrunk final : public Trunk {
public:
    CallTrunk(Bus& bus, Switchboard& switchboard) : m_bus(bus), m_switchboard(switchboard) {}

    std::set<protocol::DeviceAddress> seatedElsewhere(const protocol::CallId& call) const override;
    void setSeatedHere(const protocol::CallId& call, std::vector<protocol::DeviceAddress> devices) override;
    void forward(const protocol::CallId& call, protocol::VoiceSource source, protocol::DatagramKind kind,
                 ByteView body) override;

    /// The bodies of notices.
    void takeSeats(NodeId from, ByteView body);
    void takeMedia(ByteView body);
    void repeatSeats();
    void tick(SteadyTime now);

private:
    struct Seats {
        std::vector<protocol::DeviceAddress> devices;
        SteadyTime heard{};
    };

    void tell(const protocol::CallId& call, std::span<const protocol::DeviceAddress> devices);

    Bus& m_bus;
    Switchboard& m_switchboard;
    std::map<protocol::CallId, std::vector<protocol::DeviceAddress>> m_here;
    std::map<protocol::CallId, std::map<NodeId, Seats>> m_elsewhere;
    SteadyTime m_now{};
    SteadyTime m_nextRepeat{};
};

} // namespace sotto::server
