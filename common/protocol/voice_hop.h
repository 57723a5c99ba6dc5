#pragma once

#include "common/protocol/frame.h"
#include "common/protocol/video.h"
#include "common/protocol/voice_frame.h"

namespace sotto::protocol {

enum class DatagramKind : std::uint8_t {
    Frame = 1,
    Probe = 2,
    Challenge = 3,
    Confirmed = 4,
    Video = 5,
};

/// Shows that whoever sends from an address also receives there.
using AddressCookie = FixedBytes<8, struct AddressCookieRole>;

/// What carries a Frame or a Video where UDP does not get through, and back.
constexpr FrameType frameTypeOf(DatagramKind kind) {
    return kind == DatagramKind::Video ? FrameType::Video : FrameType::Voice;
}

constexpr DatagramKind datagramKindOf(FrameType type) {
    return type == FrameType::Video ? DatagramKind::Video : DatagramKind::Frame;
}

/// `kind` may be a value that this version has no name for.
struct Datagram {
    DatagramKind kind;
    ByteView body;
};

/// One end of the UDP hop between a seat and the server: seals what it sends, and opens what it gets, once.
class Hop {
public:
    enum class End : std::uint8_t { Client, Server };

    static constexpr qsizetype HeaderSize = 12;
    static constexpr qsizetype Overhead = HeaderSize + 1 + crypto::TagSize;
    static constexpr qsizetype MaxDatagramSize = Overhead + MaxVideoMessageSize;

    Hop(const crypto::Provider& crypto, const SeatGrant& grant, End end);

    static Ticket ticketOf(ByteView datagram) { return Reader(datagram).u32(); }

    /// `body` has at most MaxVideoMessageSize bytes. The result is valid until the next seal().
    ByteView seal(DatagramKind kind, ByteView body);
    /// The body is valid until the next open().
    std::optional<Datagram> open(ByteView datagram);

private:
    std::unique_ptr<crypto::Gcm> m_gcm;
    Ticket m_ticket;
    End m_end;
    std::uint64_t m_sent = 0;
    ReplayWindow m_window;
    std::array<std::uint8_t, MaxDatagramSize> m_sealed{};
    std::array<std::uint8_t, 1 + MaxVideoMessageSize> m_opened{};
};

} // namespace sotto::protocol
