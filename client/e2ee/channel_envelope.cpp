#include "client/e2ee/channel_envelope.h"

#include "client/e2ee/limits.h"

namespace sotto::e2ee {
namespace {

constexpr std::uint8_t ChannelContent = 3;

} // namespace

void ChannelHeader::writeTo(Writer& writer) const {
    writer.u8(ChannelContent).raw(channel).u64(position);
    writer.raw(ratchetKey)
        .u32(previousChainLength)
        .u32(number)
        .bytes(handshake)
        .flag(mixesKem)
        .bytes(kemPart);
}

std::optional<ChannelEnvelope> ChannelEnvelope::parse(ByteView envelope) {
    const auto addresses = protocol::EnvelopeHeader::parse(envelope);
    if (!addresses)
        return std::nullopt;
    Reader reader(envelope.sliced(protocol::EnvelopeHeader::Size));
    const std::uint8_t content = reader.u8();
    const ChannelHeader header{reader.fixed<ChannelId>(),
                               reader.u64(),
                               reader.fixed<crypto::X25519Public>(),
                               reader.u32(),
                               reader.u32(),
                               reader.bytes(),
                               reader.flag(),
                               reader.bytes()};
    const ByteView sealed = reader.rest();
    if (!reader.ok() || content != ChannelContent || std::cmp_greater_equal(header.position, MaxJsonInteger))
        return std::nullopt;
    return ChannelEnvelope{*addresses, header, envelope.chopped(sealed.size()), sealed};
}

} // namespace sotto::e2ee
