#include "server/cluster/call_trunk.h"

namespace sotto::server {
namespace {

constexpr auto SeatRepeatInterval = 1s;

} // namespace

using protocol::CallId;
using protocol::DeviceAddress;

std::set<DeviceAddress> CallTrunk::seatedElsewhere(const CallId& call) const {
    std::set<DeviceAddress> devices;
    if (const auto found = m_elsewhere.find(call); found != m_elsewhere.end()) {
        for (const auto& [node, seats] : found->second)
            devices.insert(seats.devices.begin(), seats.devices.end());
    }
    return devices;
}

void CallTrunk::setSeatedHere(const CallId& call, std::vector<DeviceAddress> devices) {
    tell(call, devices);
    if (devices.empty())
        m_here.erase(call);
    else
        m_here[call] = std::move(devices);
}

void CallTrunk::forward(const CallId& call, protocol::VoiceSource source, protocol::DatagramKind kind,
                        ByteView body) {
    const auto found = m_elsewhere.find(call);
    if (found == m_elsewhere.end())
        return;
    const QByteArray notice =
        Writer().raw(call).u32(source).u8(static_cast<std::uint8_t>(kind)).raw(body).take();
    for (const auto& [node, seats] : found->second)
        m_bus.post(node, Notice::Media, notice);
}

void CallTrunk::takeSeats(NodeId from, ByteView body) {
    Reader reader(body);
    const auto call = reader.fixed<CallId>();
    std::vector<DeviceAddress> devices(reader.count(protocol::MaxCallSeats));
    for (DeviceAddress& device : devices)
        device = {reader.fixed<protocol::AccountId>(), reader.u32()};
    if (!reader.ok())
        return;

    std::map<NodeId, Seats>& nodes = m_elsewhere[call];
    const bool changed = nodes[from].devices != devices;
    if (devices.empty())
        nodes.erase(from);
    else
        nodes[from] = {std::move(devices), m_now};
    if (nodes.empty())
        m_elsewhere.erase(call);
    if (changed)
        m_switchboard.announceRoster(call);
}

void CallTrunk::takeMedia(ByteView body) {
    Reader reader(body);
    const auto call = reader.fixed<CallId>();
    const protocol::VoiceSource source = reader.u32();
    const auto kind = static_cast<protocol::DatagramKind>(reader.u8());
    if (const ByteView rest = reader.rest(); reader.ok())
        m_switchboard.receiveFromTrunk(call, source, kind, rest);
}

void CallTrunk::repeatSeats() {
    for (const auto& [call, devices] : m_here)
        tell(call, devices);
}

void CallTrunk::tick(SteadyTime now) {
    m_now = now;
    if (now < m_nextRepeat)
        return;
    m_nextRepeat = now + SeatRepeatInterval;
    repeatSeats();
    for (auto next = m_elsewhere.begin(); next != m_elsewhere.end();) {
        const CallId call = next->first;
        const bool changed = std::erase_if(next->second, [&](const auto& node) {
                                 return now - node.second.heard > NodeTimeout;
                             }) > 0;
        next = next->second.empty() ? m_elsewhere.erase(next) : std::next(next);
        if (changed)
            m_switchboard.announceRoster(call);
    }
}

void CallTrunk::tell(const CallId& call, std::span<const DeviceAddress> devices) {
    Writer writer;
    writer.raw(call).count(devices.size());
    for (const DeviceAddress& device : devices)
        writer.raw(device.account).u32(device.device);
    m_bus.post(Bus::Everyone, Notice::Seats, writer.take());
}

} // namespace sotto::server
