#include "tests/simulation/world/impostor.h"

#include "common/protocol/signed_prekey.h"

namespace sotto::simulation {

using protocol::KeyType;

Impostor::Impostor(const crypto::Provider& crypto)
    : key(crypto.generateRsa(protocol::RsaBits)), m_cipher(crypto), m_agreementKey(crypto.generateX25519()) {
    protocol::DeviceRecord device{1};
    device.keys.set(KeyType::RsaSigning, key->publicDer());
    device.keys.set(KeyType::X25519, m_agreementKey.publicKey);
    devices.devices = {device};
    devices.sign(*key);
    address = {devices.account(crypto), device.id};
}

QByteArray Impostor::prekeyFor(const protocol::DeviceAddress& owner) const {
    protocol::SignedPrekey prekey{owner};
    prekey.keys.set(KeyType::MlKem768, m_cipher.crypto.generateKem().publicKey);
    prekey.keys.set(KeyType::X25519, m_agreementKey.publicKey);
    prekey.keys.set(KeyType::RsaTransport, key->publicDer());
    return prekey.sign(*key);
}

QByteArray Impostor::seal(const protocol::DeviceAddress& from, const e2ee::RemoteDevice& to,
                          const protocol::PrekeyBundle& bundle, const e2ee::Message& message) {
    const crypto::Provider& crypto = m_cipher.crypto;
    e2ee::Channel& channel = m_channels.emplace_back();
    channel.setKey(*e2ee::initiate(crypto, {from, m_agreementKey}, to, bundle.signedPrekey, bundle.oneTime));
    return *channel.encryptMessage(
        m_cipher, {crypto.randomId<protocol::EnvelopeId>(), from, {to.account, to.record.id}},
        e2ee::withLogNote(message.toJson(), logNote));
}

std::optional<e2ee::Message> Impostor::open(ByteView envelope) {
    const auto parsed = e2ee::ChannelEnvelope::parse(envelope);
    for (e2ee::Channel& channel : m_channels) {
        if (const auto json = parsed ? channel.decrypt(m_cipher, *parsed) : ErrorCode::Malformed)
            return e2ee::Message::fromJson(json->view());
    }
    return std::nullopt;
}

} // namespace sotto::simulation
