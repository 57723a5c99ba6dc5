#include "server/voice/udp_port.h"

#include <sys/epoll.h>

namespace sotto::server {
namespace {

/// About a second of a full call's incoming frames, if the system allows that much.
constexpr int SocketBufferSize = 1 << 20;
/// Expedited forwarding, which Wi-Fi and many routers send first.
constexpr int VoiceTrafficClass = 0xB8;

template <typename Info>
void writeControl(msghdr& message, int level, int type, const Info& info) {
    message.msg_controllen = CMSG_SPACE(sizeof info);
    auto* control = static_cast<cmsghdr*>(message.msg_control);
    control->cmsg_len = CMSG_LEN(sizeof info);
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &info, sizeof info);
}

} // namespace

bool UdpPath::operator==(const UdpPath& other) const {
    return std::memcmp(&remote, &other.remote, sizeof remote) == 0 &&
           std::memcmp(&local, &other.local, sizeof local) == 0;
}

msghdr UdpPort::Slot::header(std::size_t size) {
    vector = {bytes.data(), size};
    return {.msg_name = &remote,
            .msg_namelen = sizeof remote,
            .msg_iov = &vector,
            .msg_iovlen = 1,
            .msg_control = control.data(),
            .msg_controllen = control.size()};
}

bool UdpPort::open(Poller& poller, const Endpoint& endpoint) {
    m_isV6 = endpoint.isV6();
    m_isWildcard = endpoint.isWildcard();
    m_socket =
        Descriptor(::socket(m_isV6 ? AF_INET6 : AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!m_socket)
        return false;
    setOption(m_socket, SOL_SOCKET, SO_RCVBUF, SocketBufferSize);
    setOption(m_socket, SOL_SOCKET, SO_SNDBUF, SocketBufferSize);
    setOption(m_socket, IPPROTO_IP, IP_TOS, VoiceTrafficClass);
    if (m_isV6) {
        setOption(m_socket, IPPROTO_IPV6, IPV6_TCLASS, VoiceTrafficClass);
        setOption(m_socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, m_isWildcard ? 1 : 0);
    } else {
        setOption(m_socket, IPPROTO_IP, IP_PKTINFO, m_isWildcard ? 1 : 0);
    }
    return bindTo(m_socket, endpoint) && poller.add(m_socket.get(), EPOLLIN, *this);
}

void UdpPort::ready(std::uint32_t /*events*/) {
    for (std::size_t index = 0; index < BatchSize; ++index) {
        Slot& slot = m_input.slots[index];
        m_input.messages[index].msg_hdr = slot.header(slot.bytes.size());
    }
    // One batch a round, so that a flood leaves the connections their turns.
    const int count = ::recvmmsg(m_socket.get(), m_input.messages.data(), BatchSize, 0, nullptr);
    for (int index = 0; index < count; ++index) {
        const mmsghdr& message = m_input.messages[index];
        const Slot& slot = m_input.slots[index];
        m_receiver({slot.remote, readLocalAddress(message.msg_hdr)}, {slot.bytes.data(), message.msg_len});
    }
    flush();
}

in6_addr UdpPort::readLocalAddress(const msghdr& message) const {
    in6_addr local{};
    const cmsghdr* control = CMSG_FIRSTHDR(&message);
    if (control != nullptr && m_isV6)
        std::memcpy(&local, CMSG_DATA(control) + offsetof(in6_pktinfo, ipi6_addr), sizeof(in6_addr));
    else if (control != nullptr)
        std::memcpy(&local, CMSG_DATA(control) + offsetof(in_pktinfo, ipi_spec_dst), sizeof(in_addr));
    return local;
}

void UdpPort::writeLocalAddress(msghdr& message, const in6_addr& local) const {
    if (!m_isWildcard) {
        message.msg_controllen = 0;
    } else if (m_isV6) {
        writeControl(message, IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{.ipi6_addr = local});
    } else {
        in_pktinfo info{};
        std::memcpy(&info.ipi_spec_dst, &local, sizeof info.ipi_spec_dst);
        writeControl(message, IPPROTO_IP, IP_PKTINFO, info);
    }
}

void UdpPort::queue(const UdpPath& to, ByteView datagram) {
    if (m_queued == BatchSize)
        flush();
    Slot& slot = m_output.slots[m_queued];
    msghdr& message = m_output.messages[m_queued++].msg_hdr;
    std::copy_n(datagram.data(), datagram.size(), slot.bytes.data());
    slot.remote = to.remote;
    message = slot.header(datagram.size());
    writeLocalAddress(message, to.local);
}

void UdpPort::flush() {
    for (unsigned done = 0; done < m_queued;) {
        const int sent = ::sendmmsg(m_socket.get(), &m_output.messages[done], m_queued - done, 0);
        // A failure is that of the first datagram alone, and must not silence the other seats.
        done += std::max(sent, 1);
    }
    m_queued = 0;
}

} // namespace sotto::server
