#include "common/crypto/gcm_utils.h"

#include <QtEndian>

namespace sotto::crypto {
namespace {

constexpr qsizetype LengthSize = sizeof(std::uint32_t);
constexpr qsizetype CiphertextOffset = LengthSize + Nonce::Size;

} // namespace

GcmUtils::GcmUtils(const Provider& provider, Workload workload)
    : m_provider(&provider), m_gcm(provider.gcm(workload)) {}

void GcmUtils::setKey(KeyView key) {
    m_gcm->setKey(key);
}

void GcmUtils::clearKey() {
    m_gcm->clearKey();
}

QByteArray GcmUtils::encryptAndTag(ByteView plaintext, ByteView associated, qsizetype headroom) {
    QByteArray result(headroom + Overhead + plaintext.size(), Qt::Uninitialized);
    std::memset(result.data(), 0, headroom);
    const MutableBytes value = mutableBytes(result).subspan(headroom);
    const auto nonce = m_provider->randomId<Nonce>();
    qToBigEndian(static_cast<std::uint32_t>(plaintext.size()), value.data());
    std::memcpy(value.data() + LengthSize, nonce.bytes.data(), Nonce::Size);
    m_gcm->seal(nonce, associated, plaintext, value.subspan(CiphertextOffset));
    return result;
}

std::optional<SecretBytes> GcmUtils::decryptAndVerify(ByteView sealed, ByteView associated) {
    const qsizetype length = sealed.size() - Overhead;
    if (length < 0 || length != qFromBigEndian<std::uint32_t>(sealed.data()))
        return std::nullopt;
    Nonce nonce;
    std::memcpy(nonce.bytes.data(), sealed.data() + LengthSize, Nonce::Size);
    SecretBytes plaintext(length);
    if (!m_gcm->open(nonce, associated, sealed.sliced(CiphertextOffset), plaintext.writable()))
        return std::nullopt;
    return plaintext;
}

} // namespace sotto::crypto
