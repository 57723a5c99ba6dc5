#include "client/e2ee/kem_ratchet.h"

#include "client/e2ee/limits.h"
#include "common/crypto/ml_kem.h"

namespace sotto::e2ee {

namespace {

template <typename T>
void writeOptional(SecretWriter& writer, const std::optional<T>& secret) {
    writer.flag(secret.has_value());
    if (secret)
        writer.raw(secret->view());
}

template <typename T>
std::optional<T> readOptional(Reader& reader) {
    return reader.flag() ? std::optional(reader.secret<T>()) : std::nullopt;
}

} // namespace

void KemRatchet::countTurn(bool hasMixed, WallTime now) {
    m_turns = hasMixed ? 0 : m_turns + 1;
    m_tries = hasMixed ? 0 : m_tries;
    if (hasMixed || m_since == WallTime::zero())
        m_since = now;
    m_part.clear();
}

std::optional<crypto::KemSecret> KemRatchet::beginSending(const crypto::Provider& crypto, WallTime now) {
    m_hasMixed = m_agreed.has_value();
    countTurn(m_hasMixed, now);
    m_offered.reset();
    const QByteArray theirKey = std::exchange(m_theirKey, {});
    if (auto capsule = theirKey.isEmpty() ? std::nullopt : crypto.encapsulate(theirKey)) {
        m_part = std::move(capsule->ciphertext);
        m_answered = std::move(capsule->secret);
    } else if (m_turns >= TurnsBetweenKems || m_tries > 0 ||
               std::chrono::abs(now - m_since) >= TimeBetweenKems) {
        crypto::KemKeyPair pair = crypto.generateKem();
        m_part = std::move(pair.publicKey);
        m_offered = std::move(pair.seed);
    }
    m_tries += m_part.isEmpty() ? 0 : 1;
    return std::exchange(m_agreed, std::nullopt);
}

QByteArray KemRatchet::nextPart() {
    return m_tries > 1 ? m_part : std::exchange(m_part, {});
}

void KemRatchet::beginReceiving(bool hasMixed, WallTime now) {
    countTurn(hasMixed, now);
    m_answered.reset();
}

void KemRatchet::take(ByteView part) {
    if (part.size() == crypto::KemPublicKeySize) {
        m_theirKey = part.toByteArray();
    } else if (part.size() == crypto::KemCiphertextSize && m_offered) {
        m_agreed = crypto::mlkem::decapsulate(m_offered->view(), part);
        m_offered.reset();
    }
}

void KemRatchet::writeTo(SecretWriter& writer) const {
    writeOptional(writer, m_offered);
    writeOptional(writer, m_agreed);
    writeOptional(writer, m_answered);
    writer.bytes(m_theirKey).bytes(m_part).flag(m_hasMixed).u32(m_turns).u32(m_tries).u64(m_since.count());
}

KemRatchet KemRatchet::readFrom(Reader& reader) {
    KemRatchet kem;
    kem.m_offered = readOptional<crypto::KemSeed>(reader);
    kem.m_agreed = readOptional<crypto::KemSecret>(reader);
    kem.m_answered = readOptional<crypto::KemSecret>(reader);
    kem.m_theirKey = reader.bytes().toByteArray();
    kem.m_part = reader.bytes().toByteArray();
    kem.m_hasMixed = reader.flag();
    kem.m_turns = reader.u32();
    kem.m_tries = reader.u32();
    kem.m_since = WallTime(reader.u64());
    return kem;
}

} // namespace sotto::e2ee
