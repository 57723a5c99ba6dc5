#include "client/e2ee/suite1/reading.h"

#include "client/e2ee/agreement_steps.h"
#include "client/e2ee/limits.h"

namespace sotto::e2ee::suite1 {

namespace {

constexpr std::uint8_t Suite1Content = 1;

/// The ratchet is today's without ML-KEM, so a stored channel lacks only today's last fields.
Channel readChannel(Reader& reader) {
    constexpr qsizetype IdAndKeys = 16 + (5 * 32);
    constexpr qsizetype ChainSize = 32 + 4;
    constexpr qsizetype Counters = 4 + 8 + 8;
    constexpr qsizetype SkippedKeySize = 32 + 4 + 32;
    SecretWriter today;
    today.raw(reader.raw(IdAndKeys));
    for (int chain = 0; chain < 2; ++chain) {
        const bool isThere = reader.flag();
        today.flag(isThere).raw(reader.raw(isThere ? ChainSize : 0));
    }
    today.raw(reader.raw(Counters));
    today.bytes(reader.bytes());
    const qsizetype skipped = reader.count(MaxSkippedKeys);
    today.count(skipped);
    for (qsizetype left = skipped; left > 0; --left)
        today.raw(reader.raw(SkippedKeySize)).u64(0);
    KemRatchet().writeTo(today);
    const SecretBytes encoded = today.take();
    Reader converted(encoded.view());
    return Channel::readFrom(converted);
}

} // namespace

std::optional<ChannelEnvelope> parseEnvelope(ByteView envelope) {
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
                               reader.bytes()};
    const ByteView sealed = reader.rest();
    if (!reader.ok() || content != Suite1Content)
        return std::nullopt;
    return ChannelEnvelope{*addresses, header, envelope.chopped(sealed.size()), sealed};
}

ChannelSet decodeChannels(ByteView stored) {
    if (!stored.startsWith('\0'))
        return stored.isEmpty() ? ChannelSet() : ChannelSet::decode(stored).value_or(ChannelSet());
    Reader reader(stored);
    std::vector<Channel> newestFirst;
    for (qsizetype left = reader.count(MaxChannels); left > 0; --left)
        newestFirst.push_back(readChannel(reader));
    ChannelSet channels;
    for (; !newestFirst.empty(); newestFirst.pop_back())
        channels.add(std::move(newestFirst.back()));
    return reader.ok() ? std::move(channels) : ChannelSet();
}

std::optional<Handshake> parseHandshake(ByteView encoded) {
    Reader reader(encoded);
    Handshake handshake{reader.u16(), reader.fixed<crypto::X25519Public>(), reader.fixed<PrekeyId>(),
                        PrekeyId::from(reader.bytes()), reader.bytes().toByteArray()};
    return reader.finished() && handshake.suite == 1 ? std::optional(std::move(handshake)) : std::nullopt;
}

Result<Agreement> respond(const crypto::Provider& crypto, const LocalDevice& us, const RemoteDevice& them,
                          ByteView handshake, const PrekeySecrets& secrets) {
    // The prekeys of suite 2 are never used without their KEM key.
    const auto parsed = secrets.kemSeed ? std::nullopt : parseHandshake(handshake);
    Transcript transcript;
    const auto input =
        parsed ? respondClassically(crypto, us, them, *parsed, secrets, transcript) : ErrorCode::Malformed;
    if (!input)
        return input.error();
    transcript.handshake = handshake.toByteArray();
    Agreement agreement = deriveKeys(crypto, *input, crypto.sha256({transcript.classicalPart()}));
    agreement.firstRatchetKey = secrets.signedPrekey.clone();
    return agreement;
}

} // namespace sotto::e2ee::suite1
