#pragma once

#include "client/e2ee/channel.h"
#include "client/e2ee/message.h"
#include "common/protocol/requests.h"

namespace sotto::simulation {

/// An account that a server makes up, with real keys and the product's own cryptography.
class Impostor {
public:
    explicit Impostor(const crypto::Provider& crypto);

    const std::unique_ptr<crypto::RsaPrivateKey> key;
    protocol::DeviceList devices;
    /// What its messages say of the directory log.
    QByteArray logNote;
    protocol::DeviceAddress address;

    /// A signed prekey that claims to be `owner`'s.
    QByteArray prekeyFor(const protocol::DeviceAddress& owner) const;
    /// An envelope on a new channel, which claims to be from `from`.
    QByteArray seal(const protocol::DeviceAddress& from, const e2ee::RemoteDevice& to,
                    const protocol::PrekeyBundle& bundle, const e2ee::Message& message);
    /// What one of its channels makes of `envelope`.
    std::optional<e2ee::Message> open(ByteView envelope);

private:
    e2ee::Cipher m_cipher;
    crypto::X25519KeyPair m_agreementKey;
    std::vector<e2ee::Channel> m_channels;
};

} // namespace sotto::simulation
