#include "client/e2ee/transient.h"

namespace sotto::e2ee {
namespace {

constexpr std::uint8_t TransientContent = 2;
constexpr std::uint8_t TypingKind = 1;

} // namespace

QByteArray sealTyping(Cipher& cipher, const Channel& channel, const protocol::EnvelopeHeader& addresses,
                      const TypingNotice& notice) {
    Writer writer;
    addresses.writeTo(writer);
    const QByteArray headers = writer.u8(TransientContent).raw(channel.id()).take();
    Writer content;
    content.u8(TypingKind)
        .u64(channel.sendPosition())
        .u64(notice.time.count())
        .raw(notice.group.value_or(GroupId{}));

    cipher.gcm.setKey(channel.transientKey().span());
    const QByteArray sealed = cipher.gcm.encryptAndTag(content.take(), headers);
    cipher.gcm.clearKey();
    return headers + sealed;
}

std::optional<TypingNotice> openTyping(Cipher& cipher, ChannelSet& channels, ByteView envelope) {
    Reader reader(envelope);
    reader.raw(protocol::EnvelopeHeader::Size);
    const bool isTransient = reader.u8() == TransientContent;
    const Channel* channel = channels.find(reader.fixed<ChannelId>());
    const ByteView sealed = reader.rest();
    if (!isTransient || channel == nullptr)
        return std::nullopt;

    cipher.gcm.setKey(channel->transientKey().span());
    const auto plaintext = cipher.gcm.decryptAndVerify(sealed, envelope.chopped(sealed.size()));
    cipher.gcm.clearKey();
    if (!plaintext)
        return std::nullopt;

    Reader content(plaintext->view());
    const bool isCurrent = content.u8() == TypingKind && content.u64() >= channel->receivePosition();
    TypingNotice notice{std::nullopt, WallTime(content.u64())};
    if (const auto group = content.fixed<GroupId>(); group != GroupId{})
        notice.group = group;
    return isCurrent && content.ok() ? std::optional(notice) : std::nullopt;
}

} // namespace sotto::e2ee
