#pragma once

#include "client/core/model/prekey_ring.h"
#include "client/e2ee/channel_set.h"
#include "client/e2ee/message.h"

namespace sotto::core {

/// The stored channels to other devices.
class Channels {
public:
    using Tx = store::Transaction<store::ChannelStore>;

    explicit Channels(const Context& context)
        : m_context(context), m_cipher(context.crypto), m_prekeys(context) {}

    e2ee::Cipher& cipher() { return m_cipher; }
    e2ee::ChannelSet load(Tx tx, const store::PeerDevice& device);
    void save(Tx tx, const store::PeerDevice& device, const e2ee::ChannelSet& channels);

    /// Opens a channel with prekeys from the server, and makes it the current one.
    Result<> open(Tx tx, const store::Peer& peer, const protocol::DeviceRecord& device,
                  const protocol::PrekeyBundle& bundle);

    struct Decryption {
        Result<SecretBytes> json;
        /// Nothing if that is none.
        std::optional<e2ee::Message> message;
        /// As expected() was before, but nothing after a failure on a channel that is not here.
        std::optional<e2ee::Position> expected;
        QByteArray logNote;
    };

    /// The position that is due next on a channel of `channels`; 0 on one that this profile has never had,
    /// and nothing on one
    /// that it has dropped.
    static std::optional<e2ee::Position> expected(Tx tx, e2ee::ChannelSet& channels,
                                                  const e2ee::ChannelId& id);

    /// Accepts the envelope's handshake if its channel is new. A failure changes nothing.
    Decryption decrypt(Tx tx, const store::Peer& peer, const protocol::DeviceRecord& device,
                       const e2ee::ChannelEnvelope& envelope);

    /// Of all devices. See ChannelSet::age().
    void eraseSpentKeys(Tx tx, std::chrono::milliseconds limit);

private:
    Result<SecretBytes> acceptHandshake(Tx tx, e2ee::ChannelSet& channels, const e2ee::RemoteDevice& sender,
                                        const e2ee::ChannelEnvelope& envelope);

    const Context& m_context;
    e2ee::Cipher m_cipher;
    PrekeyRing m_prekeys;
};

} // namespace sotto::core
