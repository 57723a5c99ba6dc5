#include "client/core/outbound/channels.h"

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
    auto agreement = e2ee::initiate(m_context.crypto, m_context.account.localDevice(), {peer.account, device},
                                    bundle.signedPrekey, bundle.oneTime);
    if (!agreement)
        return agreement.error();
    e2ee::Channel channel;
    channel.setKey(std::move(*agreement));
    e2ee::ChannelSet channels = load(tx, {peer.id, device.id});
    channels.add(std::move(channel));
    save(tx, {peer.id, device.id}, channels);
    return {};
}

Channels::Decryption Channels::decrypt(Tx tx, const store::Peer& peer, const protocol::DeviceRecord& device,
                                       const e2ee::ChannelEnvelope& envelope) {
    e2ee::ChannelSet channels = load(tx, {peer.id, device.id});
    e2ee::Channel* channel = channels.find(envelope.header.channel);
    const e2ee::Position expected = channel != nullptr ? channel->receivePosition() : 0;
    auto json = channel != nullptr ? channel->decrypt(m_cipher, envelope)
                                   : acceptHandshake(tx, channels, {peer.account, device}, envelope);
    if (json) {
        channels.promote(envelope.header.channel);
        save(tx, {peer.id, device.id}, channels);
    }
    return {std::move(json), expected};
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
    auto json = channel.decrypt(m_cipher, envelope);
    if (json) {
        tx.channels().addHandshake(channel.id());
        m_prekeys.consume(tx, *handshake);
        channels.add(std::move(channel));
    }
    return json;
}

} // namespace sotto::core
