#include "client/core/outbound/channels.h"

#include "client/core/model/limits.h"

namespace sotto::core {

e2ee::ChannelSet Channels::load(Tx tx, const store::PeerDevice& device) {
    const auto stored = tx.channels().load(device);
    return stored ? store::soundValue(e2ee::ChannelSet::decode(stored->view())) : e2ee::ChannelSet();
}

void Channels::save(Tx tx, const store::PeerDevice& device, const e2ee::ChannelSet& channels) {
    tx.channels().save(device, channels.encode().view());
}

Result<> Channels::open(Tx tx, const store::Peer& peer, const protocol::DeviceRecord& device,
                        const protocol::PrekeyBundle& bundle) {
    e2ee::ChannelSet channels = load(tx, {peer.id, device.id});
    auto agreement =
        e2ee::initiate(m_context.crypto, m_context.account.localDevice(), {peer.account, device},
                       bundle.signedPrekey, bundle.oneTime, channels.lastHeard() - StalePrekeyAge);
    if (!agreement)
        return agreement.error();
    e2ee::Channel channel;
    channel.setKey(std::move(*agreement));
    tx.channels().addHandshake(channel.id());
    channels.add(std::move(channel));
    save(tx, {peer.id, device.id}, channels);
    return {};
}

std::optional<e2ee::Position> Channels::expected(Tx tx, e2ee::ChannelSet& channels,
                                                 const e2ee::ChannelId& id) {
    if (const e2ee::Channel* channel = channels.find(id))
        return channel->receivePosition();
    return tx.channels().hasHandshake(id) ? std::nullopt : std::optional<e2ee::Position>(0);
}

Channels::Decryption Channels::decrypt(Tx tx, const store::Peer& peer, const protocol::DeviceRecord& device,
                                       const e2ee::ChannelEnvelope& envelope) {
    e2ee::ChannelSet channels = load(tx, {peer.id, device.id});
    const auto due = expected(tx, channels, envelope.header.channel);
    e2ee::Channel* channel = channels.find(envelope.header.channel);
    auto json = channel != nullptr ? channel->decrypt(m_cipher, envelope, m_context.clock.now())
                                   : acceptHandshake(tx, channels, {peer.account, device}, envelope);
    if (!json)
        return {std::move(json), std::nullopt, channel != nullptr ? due : std::nullopt};
    const QByteArray logNote = e2ee::takeLogNote(*json);
    auto message = e2ee::Message::fromJson(json->view());
    channels.promote(envelope.header.channel, envelope.header.position);
    channels.noteHeard(message ? std::min(message->time, m_context.clock.now()) : WallTime());
    save(tx, {peer.id, device.id}, channels);
    return {std::move(json), std::move(message), due, logNote};
}

void Channels::eraseSpentKeys(Tx tx, std::chrono::milliseconds limit) {
    m_cipher.chains.forget();
    for (const store::PeerDevice& device : tx.channels().devices()) {
        if (e2ee::ChannelSet channels = load(tx, device); channels.age(m_context.clock.now(), limit))
            save(tx, device, channels);
    }
}

Result<SecretBytes> Channels::acceptHandshake(Tx tx, e2ee::ChannelSet& channels,
                                              const e2ee::RemoteDevice& sender,
                                              const e2ee::ChannelEnvelope& envelope) {
    const auto handshake = e2ee::Handshake::parse(envelope.header.handshake);
    if (!handshake || tx.channels().hasHandshake(envelope.header.channel))
        return ErrorCode::DecryptionFailed;
    const auto secrets = m_prekeys.secretsFor(tx, *handshake);
    if (!secrets)
        return secrets.error();
    auto agreement =
        e2ee::respond(m_context.crypto, m_context.account.localDevice(), sender, *handshake, *secrets);
    if (!agreement || agreement->channel != envelope.header.channel)
        return ErrorCode::DecryptionFailed;

    e2ee::Channel channel;
    channel.setKey(std::move(*agreement));
    auto json = channel.decrypt(m_cipher, envelope, m_context.clock.now());
    if (json) {
        tx.channels().addHandshake(channel.id());
        m_prekeys.consume(tx, *handshake);
        channels.add(std::move(channel));
    }
    return json;
}

} // namespace sotto::core
