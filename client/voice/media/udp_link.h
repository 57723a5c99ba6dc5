#pragma once

#include "common/protocol/voice_hop.h"

#include <QDeadlineTimer>
#include <QTimer>
#include <QUdpSocket>

namespace sotto::voice {

/// A seat's UDP path to the server, and the probing that says whether it works in both directions.
class UdpLink {
public:
    /// For sound and video.
    using Receiver = std::function<void(protocol::DatagramKind kind, ByteView body)>;

    UdpLink(const crypto::Provider& crypto, const protocol::SeatGrant& grant, const QHostAddress& server,
            quint16 port, Receiver receiver);

    bool isUp() const { return !m_confirmedUntil.hasExpired(); }
    void write(protocol::DatagramKind kind, ByteView body);
    /// Takes in what has arrived. Its owner calls this at each of its own turns, which is cheaper than to
    /// wake for each datagram.
    void read();

private:
    void probe() { write(protocol::DatagramKind::Probe, m_cookie); }
    void handle(const protocol::Datagram& datagram);

    protocol::Hop m_hop;
    QHostAddress m_server;
    quint16 m_port;
    Receiver m_receiver;
    /// Not connected, so that it follows this machine to a new address. The hop key says who sent a datagram.
    QUdpSocket m_socket;
    QTimer m_probes;
    protocol::AddressCookie m_cookie;
    QDeadlineTimer m_confirmedUntil;
};

} // namespace sotto::voice
