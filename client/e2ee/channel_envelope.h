#pragma once

#include "common/crypto/types.h"
#include "common/protocol/envelope.h"

namespace sotto::e2ee {

using ChannelId = FixedBytes<16, struct ChannelRole>;
/// Counts all that one side has sent on a channel, from 0.
using Position = std::uint64_t;

/// What follows the envelope header. It is readable by the server and authenticated with the message.
struct ChannelHeader {
    ChannelId channel;
    Position position = 0;
    crypto::X25519Public ratchetKey;
    std::uint32_t previousChainLength = 0;
    std::uint32_t number = 0;
    /// Empty once the recipient has answered on this channel.
    ByteView handshake;
    /// An ML-KEM secret went into the root step that began this chain.
    bool mixesKem = false;
    /// An ML-KEM key, a ciphertext or nothing.
    ByteView kemPart;

    void writeTo(Writer& writer) const;
};

/// An envelope taken apart, and not yet authenticated. Views point into the envelope.
struct ChannelEnvelope {
    protocol::EnvelopeHeader addresses;
    ChannelHeader header;
    /// Both headers, as received.
    ByteView associated;
    ByteView sealed;

    static std::optional<ChannelEnvelope> parse(ByteView envelope);
};

} // namespace sotto::e2ee
