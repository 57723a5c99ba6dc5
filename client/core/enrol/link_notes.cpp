#include "client/core/enrol/link_notes.h"

#include "common/protocol/json.h"

namespace sotto::core {

protocol::InviteToken linkSecretOf(const crypto::Provider& crypto, const LinkSeed& seed,
                                   const protocol::AccountId& account) {
    return Reader(crypto.sha256({"Sotto link secret", seed, account})).fixed<protocol::InviteToken>();
}

QString linkCodeOf(const crypto::Provider& crypto, const LinkSeed& seed, ByteView offer) {
    const auto number = Reader(crypto.sha256({"Sotto link code", seed, offer})).u64() % 1'000'000;
    return u"%1"_s.arg(number, 6, 10, QChar(u'0')).insert(3, u' ');
}

LinkNotes::LinkNotes(const crypto::Provider& crypto, const protocol::InviteToken& secret)
    : m_crypto(crypto), m_secret(secret) {}

bool LinkNotes::agree(const crypto::X25519KeyPair& ours, ByteView theirs,
                      const crypto::KemSecret& kemSecret) {
    const auto shared =
        m_crypto.x25519(ours, crypto::X25519Public::from(theirs).value_or(crypto::X25519Public{}));
    if (!shared)
        return false;
    m_shared = SecretBytes(shared->view());
    m_shared.append(kemSecret.view());
    return true;
}

crypto::GcmUtils LinkNotes::cipherFor(LinkStep step) const {
    Secret<32, LinkStep> key;
    const QByteArray info = Writer().raw("Sotto link note").u8(static_cast<std::uint8_t>(step)).take();
    const bool isAgreed = step != LinkStep::Offer && step != LinkStep::Seed;
    m_crypto.hkdfSha256(isAgreed ? m_shared.view() : ByteView(), m_secret, info, key.writable());
    crypto::GcmUtils gcm(m_crypto, crypto::Workload::Messages);
    gcm.setKey(key.span());
    return gcm;
}

QByteArray LinkNotes::seal(LinkStep step, ByteView content) const {
    return cipherFor(step).encryptAndTag(content, {});
}

std::optional<SecretBytes> LinkNotes::open(LinkStep step, ByteView note) const {
    return cipherFor(step).decryptAndVerify(note, {});
}

QJsonObject LinkNotes::slot() const {
    FixedBytes<16, LinkNotes> id;
    m_crypto.hkdfSha256({}, m_secret, "Sotto link slot", id.bytes);
    return {{u"link"_s, id.toHex()}};
}

QJsonObject LinkNotes::slot(LinkStep step, const QByteArray& note) const {
    QJsonObject fields = slot();
    fields["step"_L1] = static_cast<int>(step);
    if (!note.isEmpty())
        fields["note"_L1] = protocol::toBase64(note);
    return fields;
}

} // namespace sotto::core
