#include "client/voice/media/udp_link.h"

#include <QNetworkProxy>

namespace sotto::voice {
namespace {

using protocol::DatagramKind;

constexpr auto ProbeInterval = 250ms;
/// Six probes in a row, so that a link that merely loses much is not given up for a slower one.
constexpr auto ConfirmationLife = 1500ms;
/// A flood must leave time to play.
constexpr int MostDatagramsAtOnce = 256;
/// A full call brings some 2,000 datagrams a second.
constexpr int ReceiveBufferSize = 1 << 20;
constexpr int ExpeditedForwarding = 0xB8;

} // namespace

UdpLink::UdpLink(const crypto::Provider& crypto, const protocol::SeatGrant& grant, const QHostAddress& server,
                 quint16 port, Receiver receiver)
    : m_hop(crypto, grant, protocol::Hop::End::Client), m_server(server), m_port(port),
      m_receiver(std::move(receiver)) {
    m_socket.setProxy(QNetworkProxy::NoProxy);
    const bool isV6 = m_server.protocol() == QAbstractSocket::IPv6Protocol;
    if (!m_socket.bind(isV6 ? QHostAddress::AnyIPv6 : QHostAddress::AnyIPv4))
        return;
    m_socket.setSocketOption(QAbstractSocket::ReceiveBufferSizeSocketOption, ReceiveBufferSize);
    m_socket.setSocketOption(QAbstractSocket::TypeOfServiceOption, ExpeditedForwarding);
    QObject::connect(&m_probes, &QTimer::timeout, &m_probes, [this] { probe(); });
    m_probes.start(ProbeInterval);
    probe();
}

void UdpLink::write(DatagramKind kind, ByteView body) {
    const ByteView datagram = m_hop.seal(kind, body);
    m_socket.writeDatagram(datagram.data(), datagram.size(), m_server, m_port);
}

void UdpLink::read() {
    std::array<char, protocol::Hop::MaxDatagramSize + 1> bytes{};
    for (int count = 0; count < MostDatagramsAtOnce && m_socket.isValid(); ++count) {
        const qint64 size = m_socket.readDatagram(bytes.data(), bytes.size());
        if (size < 0)
            return;
        if (const auto datagram = m_hop.open({bytes.data(), size}))
            handle(*datagram);
    }
}

void UdpLink::handle(const protocol::Datagram& datagram) {
    if (datagram.kind == DatagramKind::Frame || datagram.kind == DatagramKind::Video) {
        m_receiver(datagram.kind, datagram.body);
    } else if (datagram.kind == DatagramKind::Confirmed) {
        m_confirmedUntil.setRemainingTime(ConfirmationLife);
    } else if (datagram.kind == DatagramKind::Challenge) {
        // A repeated challenge waits for the next probe, or the two could chase each other for ever.
        const auto cookie = protocol::AddressCookie::from(datagram.body);
        if (cookie && std::exchange(m_cookie, *cookie) != *cookie)
            probe();
    }
}

} // namespace sotto::voice
