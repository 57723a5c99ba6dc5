#include "client/store/tables/vault.h"

#include "client/store/tables/flipped_bit.h"

namespace sotto::store {
namespace {

QByteArray associatedData(const Cell& cell) {
    return Writer().bytes(cell.column).bytes(cell.row).take();
}

} // namespace

Vault::Vault(const crypto::Provider& crypto, const ProfileKey& key)
    : m_crypto(crypto), m_gcm(crypto, crypto::Workload::Bulk) {
    replaceKey(key);
    setIdTagKey(m_nameTagKey.view());
}

void Vault::replaceKey(const ProfileKey& key) {
    Secret<32, Cell> sealingKey;
    m_crypto.hkdfSha256({}, key.view(), "Sotto profile values", sealingKey.writable());
    m_crypto.hkdfSha256({}, key.view(), "Sotto profile tags", m_nameTagKey.writable());
    m_gcm.setKey(sealingKey.span());
}

QByteArray Vault::seal(const Cell& cell, ByteView value) {
    return m_gcm.encryptAndTag(value, associatedData(cell));
}

SecretBytes Vault::open(const Cell& cell, ByteView sealed) {
    return soundValue(tryOpen(cell, sealed));
}

std::optional<SecretBytes> Vault::tryOpen(const Cell& cell, ByteView sealed) {
    return m_gcm.decryptAndVerify(sealed, associatedData(cell));
}

std::optional<QByteArray> Vault::trueRow(const Cell& cell, ByteView sealed) {
    return withoutFlippedBit(cell.row, [&](ByteView row) {
        return tryOpen({cell.column, row.toByteArray()}, sealed).has_value();
    });
}

Tag Vault::tagUnder(const TagKey& key, ByteView kind, ByteView value) const {
    crypto::Digest mac;
    m_crypto.hmacSha256(key.view(), Writer().bytes(kind).bytes(value).take(), mac.bytes);
    return Reader(mac).fixed<Tag>();
}

void requireSound(bool sound) {
    if (!sound)
        throw sql::Failure({ErrorCode::Damaged, {}});
}

} // namespace sotto::store
