#include "client/core/enrol/backup_parts.h"

#include "common/crypto/gcm_utils.h"

namespace sotto::core {
namespace {

using PartKey = Secret<PartKeySize, struct PartKeyRole>;

constexpr qsizetype LargestPart = qsizetype{128} * 1024;

crypto::GcmUtils partSealer(const crypto::Provider& crypto, ByteView key) {
    crypto::GcmUtils sealer(crypto, crypto::Workload::Bulk);
    sealer.setKey(Reader(key).secret<PartKey>().span());
    return sealer;
}

} // namespace

protocol::BackupPartId partIdOf(const crypto::Provider& crypto, ByteView key) {
    return Reader(crypto.sha256({"Sotto backup part", key})).fixed<protocol::BackupPartId>();
}

QByteArray sealPart(const crypto::Provider& crypto, ByteView key, ByteView content) {
    return partSealer(crypto, key).encryptAndTag(content, {});
}

std::optional<SecretBytes> openPart(const crypto::Provider& crypto, ByteView key, ByteView sealed) {
    return partSealer(crypto, key).decryptAndVerify(sealed, {});
}

void PartCutter::add(ByteView record) {
    m_size += record.size();
    m_pending.append(Writer(4).count(record.size()).take());
    m_pending.append(record);
    while (m_pending.size() > LargestPart) {
        emitPart(m_pending.view().first(LargestPart));
        m_pending = SecretBytes(m_pending.view().sliced(LargestPart));
    }
    // Keyed, so that the sizes of parts tell the server nothing of their content.
    const crypto::Digest draw = m_crypto.sha256({m_backupKey.secret.view(), record});
    if (Reader(draw).u32() % m_meanSize < record.size())
        finish();
}

void PartCutter::finish() {
    if (m_pending.size() > 0)
        emitPart(m_pending.view());
    m_pending.truncate(0);
}

void PartCutter::emitPart(ByteView content) const {
    PartKey key;
    m_crypto.hmacSha256(m_backupKey.secret.view(), content, key.writable());
    m_take(key.view(), content);
}

} // namespace sotto::core
