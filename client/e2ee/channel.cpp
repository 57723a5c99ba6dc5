#include "client/e2ee/channel.h"

#include "client/e2ee/key_pair_encoding.h"
#include "client/e2ee/padding.h"

namespace sotto::e2ee {
namespace {

constexpr qsizetype UsualHeadersSize = 168;

std::optional<SecretBytes> openWith(Cipher& cipher, const MessageKey& key, const ChannelEnvelope& envelope) {
    cipher.gcm.setKey(key.span());
    auto plaintext = cipher.gcm.decryptAndVerify(envelope.sealed, envelope.associated);
    cipher.gcm.clearKey();
    return plaintext;
}

void writeChain(SecretWriter& writer, const std::optional<Chain>& chain) {
    writer.flag(chain.has_value());
    if (chain)
        writer.raw(chain->key.view()).u32(chain->number);
}

std::optional<Chain> readChain(Reader& reader) {
    if (!reader.flag())
        return std::nullopt;
    return Chain{reader.secret<ChainKey>(), reader.u32()};
}

} // namespace

void Channel::setKey(Agreement agreement) {
    *this = Channel();
    m_id = agreement.channel;
    m_root = std::move(agreement.rootKey);
    m_transientKey = std::move(agreement.transientKey);
    m_handshake = std::move(agreement.handshake);
    if (m_handshake.isEmpty())
        m_ourRatchetKey = std::move(agreement.firstRatchetKey);
    else
        m_theirRatchetKey = agreement.firstRatchetKey.publicKey;
}

void Channel::startSendingChain(const crypto::Provider& crypto, WallTime now) {
    crypto::X25519KeyPair fresh = crypto.generateX25519();
    const auto kemSecret = m_kem.beginSending(crypto, now);
    auto step = stepRoot(crypto, m_root, fresh, m_theirRatchetKey, kemSecret ? &*kemSecret : nullptr);
    if (!step)
        return;
    m_ourRatchetKey = std::move(fresh);
    m_root = std::move(step->root);
    m_sending = std::move(step->chain);
}

Result<QByteArray> Channel::encryptMessage(Cipher& cipher, const protocol::EnvelopeHeader& addresses,
                                           ByteView json, WallTime now) {
    if (!m_sending)
        startSendingChain(cipher.crypto, now);
    if (!m_sending)
        return ErrorCode::BadKey;

    Writer writer(UsualHeadersSize);
    addresses.writeTo(writer);
    ChannelHeader{
        m_id,        m_sendPosition,   m_ourRatchetKey.publicKey, m_previousChainLength, m_sending->number,
        m_handshake, m_kem.hasMixed(), m_kem.nextPart()}
        .writeTo(writer);
    const QByteArray headers = writer.take();

    cipher.gcm.setKey(cipher.chains.advance(*m_sending).span());
    QByteArray envelope = cipher.gcm.encryptAndTag(padded(json).view(), headers, headers.size());
    cipher.gcm.clearKey();
    std::memcpy(envelope.data(), headers.constData(), headers.size());

    ++m_sendPosition;
    return envelope;
}

Result<SecretBytes> Channel::decrypt(Cipher& cipher, const ChannelEnvelope& envelope, WallTime now) {
    const ChannelHeader& header = envelope.header;
    std::optional<SecretBytes> plaintext;
    if (const MessageKey* skipped = m_skipped.find(header.ratchetKey, header.number)) {
        plaintext = openWith(cipher, *skipped, envelope);
        if (plaintext)
            m_skipped.erase(skipped);
    } else if (auto advance = advanceTo(cipher, header)) {
        plaintext = openWith(cipher, cipher.chains.advance(advance->chain), envelope);
        if (plaintext)
            commit(std::move(*advance), header, now);
    }
    if (!plaintext)
        return ErrorCode::DecryptionFailed;
    if (!m_sending && header.ratchetKey == m_theirRatchetKey)
        m_kem.take(header.kemPart);
    removePadding(*plaintext);
    return std::move(*plaintext);
}

std::optional<Channel::Advance> Channel::advanceTo(Cipher& cipher, const ChannelHeader& header) const {
    Advance advance;
    if (m_receiving && header.ratchetKey == m_theirRatchetKey) {
        advance.chain = m_receiving->clone();
    } else {
        // They make a new ratchet key only in answer to ours. Without one, our private key is already erased.
        if (m_ourRatchetKey.publicKey == crypto::X25519Public{})
            return std::nullopt;
        if (m_receiving) {
            Chain ending = m_receiving->clone();
            if (!advance.skipped.skip(cipher.chains, m_theirRatchetKey, ending, header.previousChainLength))
                return std::nullopt;
        }
        const crypto::KemSecret* kemSecret = header.mixesKem ? m_kem.answeredSecret() : nullptr;
        auto step = stepRoot(cipher.crypto, m_root, m_ourRatchetKey, header.ratchetKey, kemSecret);
        if (!step || (header.mixesKem && kemSecret == nullptr))
            return std::nullopt;
        advance.root = std::move(step->root);
        advance.chain = std::move(step->chain);
    }
    if (header.number < advance.chain.number ||
        !advance.skipped.skip(cipher.chains, header.ratchetKey, advance.chain, header.number))
        return std::nullopt;
    return advance;
}

void Channel::commit(Advance advance, const ChannelHeader& header, WallTime now) {
    if (advance.root) {
        m_root = std::move(*advance.root);
        m_theirRatchetKey = header.ratchetKey;
        m_previousChainLength = m_sending ? m_sending->number : 0;
        m_sending.reset();
        m_ourRatchetKey = {};
        m_handshake.clear();
        m_kem.beginReceiving(header.mixesKem, now);
    }
    m_receiving = std::move(advance.chain);
    m_skipped.append(std::move(advance.skipped));
    m_receivePosition = std::max(m_receivePosition, header.position + 1);
}

void Channel::writeTo(SecretWriter& writer) const {
    writer.raw(m_id).raw(m_root.view()).raw(m_transientKey.view());
    writeKeyPair(writer, m_ourRatchetKey);
    writer.raw(m_theirRatchetKey);
    writeChain(writer, m_sending);
    writeChain(writer, m_receiving);
    writer.u32(m_previousChainLength).u64(m_sendPosition).u64(m_receivePosition).bytes(m_handshake);
    m_skipped.writeTo(writer);
    m_kem.writeTo(writer);
}

Channel Channel::readFrom(Reader& reader) {
    Channel channel;
    channel.m_id = reader.fixed<ChannelId>();
    channel.m_root = reader.secret<RootKey>();
    channel.m_transientKey = reader.secret<TransientKey>();
    channel.m_ourRatchetKey = readKeyPair(reader);
    channel.m_theirRatchetKey = reader.fixed<crypto::X25519Public>();
    channel.m_sending = readChain(reader);
    channel.m_receiving = readChain(reader);
    channel.m_previousChainLength = reader.u32();
    channel.m_sendPosition = reader.u64();
    channel.m_receivePosition = reader.u64();
    channel.m_handshake = reader.bytes().toByteArray();
    channel.m_skipped = SkippedKeys::readFrom(reader);
    channel.m_kem = KemRatchet::readFrom(reader);
    return channel;
}

} // namespace sotto::e2ee
