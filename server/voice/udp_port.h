#pragma once

#include "common/protocol/voice_hop.h"
#include "server/net/endpoint.h"
#include "server/net/poller.h"

#include <netinet/in.h>
#include <sys/socket.h>

namespace sotto::server {

/// Where a datagram came from, and which of this machine's addresses it came to: a NAT lets an answer in only
/// from that one.
struct UdpPath {
    /// Holds a sockaddr_in on an IPv4 socket.
    sockaddr_in6 remote{};
    /// Holds an in_addr on an IPv4 socket.
    in6_addr local{};

    bool operator==(const UdpPath& other) const;
};

/// The server's UDP socket. It reads and writes many datagrams with one system call, and drops what the
/// system cannot take.
class UdpPort final : Poller::Watcher {
public:
    using Receiver = std::function<void(const UdpPath& from, ByteView datagram)>;

    explicit UdpPort(Receiver receiver) : m_receiver(std::move(receiver)) {}

    /// Leaves the reason for a failure in errno.
    [[nodiscard]] bool open(Poller& poller, const Endpoint& endpoint);

    /// Copies `datagram`, which goes with the next flush(). One follows each round of received datagrams.
    void queue(const UdpPath& to, ByteView datagram);
    void flush();

private:
    static constexpr std::size_t BatchSize = 64;

    /// The storage behind one mmsghdr.
    struct Slot {
        /// One byte more than is valid, so that a longer datagram is not cut to a valid size.
        std::array<char, protocol::Hop::MaxDatagramSize + 1> bytes{};
        iovec vector{};
        sockaddr_in6 remote{};
        alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> control{};

        msghdr header(std::size_t size);
    };

    struct Batch {
        std::array<Slot, BatchSize> slots;
        std::array<mmsghdr, BatchSize> messages{};
    };

    void ready(std::uint32_t events) override;
    in6_addr readLocalAddress(const msghdr& message) const;
    void writeLocalAddress(msghdr& message, const in6_addr& local) const;

    Receiver m_receiver;
    Descriptor m_socket;
    bool m_isV6 = false;
    bool m_isWildcard = false;
    Batch m_input;
    Batch m_output;
    unsigned m_queued = 0;
};

} // namespace sotto::server
