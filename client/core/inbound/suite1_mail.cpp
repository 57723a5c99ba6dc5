#include "client/core/inbound/suite1_mail.h"

#include "client/e2ee/suite1/reading.h"

namespace sotto::core {

std::optional<SecretBytes> openSuite1(store::Transaction<store::ChannelStore> tx, const Context& context,
                                      Channels& channels, const store::Peer& sender,
                                      const protocol::DeviceRecord& device,
                                      const e2ee::ChannelEnvelope& envelope) {
    e2ee::ChannelSet present = channels.load(tx, {sender.id, device.id});
    if (present.lastHeard() != WallTime::zero())
        return std::nullopt;
    e2ee::ChannelSet old = e2ee::suite1::decodeChannels(present.suite1().view());
    const e2ee::ChannelId& id = envelope.header.channel;
    PrekeyRing prekeys(context);
    const auto handshake = old.find(id) == nullptr && !tx.channels().hasHandshake(id)
                               ? e2ee::suite1::parseHandshake(envelope.header.handshake)
                               : std::nullopt;
    if (handshake) {
        const auto secrets = prekeys.secretsFor(tx, *handshake);
        auto agreement =
            secrets ? e2ee::suite1::respond(context.crypto, context.account.localDevice(),
                                            {sender.account, device}, envelope.header.handshake, *secrets)
                    : secrets.error();
        if (!agreement)
            return std::nullopt;
        e2ee::Channel channel;
        channel.setKey(std::move(*agreement));
        old.add(std::move(channel));
    }

    e2ee::Channel* channel = old.find(id);
    auto json =
        channel != nullptr ? channel->decrypt(channels.cipher(), envelope) : ErrorCode::DecryptionFailed;
    if (!json)
        return std::nullopt;
    if (handshake) {
        tx.channels().addHandshake(id);
        prekeys.consume(tx, *handshake);
    }
    present.suite1() = old.encode();
    channels.save(tx, {sender.id, device.id}, present);
    return std::move(*json);
}

} // namespace sotto::core
