#include "client/e2ee/sframe.h"

namespace sotto::e2ee {

SFrameKey::SFrameKey(const crypto::Provider& crypto, std::uint64_t id, ByteView baseKey, ByteView metadata)
    : m_id(id), m_metadata(metadata.toByteArray()), m_gcm(crypto.gcm(crypto::Workload::Bulk)) {
    const auto derive = [&](ByteView label, MutableBytes output) {
        crypto.hkdfSha512({}, baseKey, Writer().raw(label).u64(id).u16(Suite).take(), output);
    };
    Secret<crypto::KeyView::extent, struct SFrameKeyRole> key;
    derive("SFrame 1.0 Secret key ", key.writable());
    derive("SFrame 1.0 Secret salt ", m_salt.writable());
    m_gcm->setKey(key.span());
}

crypto::Nonce SFrameKey::nonceFor(std::uint64_t counter) const {
    crypto::Nonce nonce;
    qToBigEndian(counter, std::span(nonce.bytes).last<sizeof counter>().data());
    std::ranges::transform(nonce.bytes, m_salt.span(), nonce.bytes.begin(), std::bit_xor<std::uint8_t>());
    return nonce;
}

std::optional<QByteArray> SFrameKey::seal(std::uint64_t counter, ByteView plaintext) {
    if (m_lastSealed && counter <= *m_lastSealed)
        return std::nullopt;
    m_lastSealed = counter;
    Writer writer(plaintext.size() + 2 * crypto::TagSize + 1);
    protocol::SFrameHeader{m_id, counter}.write(writer);
    QByteArray frame = writer.take();
    const qsizetype headerSize = frame.size();
    const QByteArray associated = frame + m_metadata;
    frame.resize(headerSize + plaintext.size() + crypto::TagSize);
    m_gcm->seal(nonceFor(counter), associated, plaintext, mutableBytes(frame).subspan(headerSize));
    return frame;
}

std::optional<QByteArray> SFrameKey::open(ByteView frame) {
    Reader reader(frame);
    const auto header = protocol::SFrameHeader::read(reader);
    const ByteView sealed = reader.rest();
    if (!header || header->keyId != m_id || sealed.size() < crypto::TagSize ||
        !m_opened.isFresh(header->counter))
        return std::nullopt;
    const QByteArray associated = Writer().raw(frame.chopped(sealed.size())).raw(m_metadata).take();
    QByteArray plaintext(sealed.size() - crypto::TagSize, Qt::Uninitialized);
    if (!m_gcm->open(nonceFor(header->counter), associated, sealed, mutableBytes(plaintext)))
        return std::nullopt;
    m_opened.mark(header->counter);
    return plaintext;
}

} // namespace sotto::e2ee
