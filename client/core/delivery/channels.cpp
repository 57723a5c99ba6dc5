#include "client/core/delivery/channels.h"

namespace sotto::core {

e2ee::ChannelSet Channels::load(const store::PeerDevice& device) {
    const auto stored = m_context.profile.channels().load(device);
    return stored ? store::soundValue(e2ee::ChannelSet::decode(stored->view())) : e2ee::ChannelSet();
}

void Channels::save(const store::PeerDevice& device, const e2ee::ChannelSet& channels) {
    m_context.profile.channels().save(device, channels.encode().view());
}

Result<> Channels::open(const store::Peer& peer, const protocol::DeviceRecord& device,
                        const protocol::PrekeyBundle& bundle) {
    auto agreement = e2ee::initiate(m_context.crypto, m_context.account.localDevice(), {peer.account, device},
                                    bundle.signedPrekey, bundle.oneTime);
    if (!agreement)
        return agreement.error();
    e2ee::Channel channel;
    channel.setKey(std::move(*agreement));
    e2ee::ChannelSet channels = load({peer.id, device.id});
    channels.add(std::move(channel));
    save({peer.id, device.id}, channels);
    return {};
}

Channels::Decryption Channels::decrypt(const store::Peer& peer, const protocol::DeviceRecord& device,
                                       const e2ee::ChannelEnvelope& envelope) {
    e2ee::ChannelSet channels = load({peer.id, device.id});
    e2ee::Channel* channel = channels.find(envelope.header.channel);
    const e2ee::Position expected = channel != nullptr ? channel->receivePosition() : 0;
    auto json = channel != nullptr ? channel->decrypt(m_cipher, envelope)
                                   : acceptHandshake(channels, {peer.account, device}, envelope);
    if (json) {
        channels.promote(envelope.header.channel);
        save({peer.id, device.id}, channels);
    }
    return {std::move(json), expected};
}

Result<SecretBytes> Channels::acceptHandshake(e2ee::ChannelSet& channels, const e2ee::RemoteDevice& sender,
                                              const e2ee::ChannelEnvelope& envelope) {
    const auto handshake = e2ee::Handshake::parse(envelope.header.handshake);
    if (!handshake || m_context.profile.channels().hasHandshake(envelope.header.channel))
        return ErrorCode::DecryptionFailed;
    const auto secrets = m_prekeys.secretsFor(*handshake);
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
        m_context.profile.channels().addHandshake(channel.id());
        m_prekeys.consume(*handshake);
        channels.add(std::move(channel));
    }
    return json;
}

} // namespace sotto::core
