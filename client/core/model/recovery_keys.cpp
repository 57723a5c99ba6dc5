#include "client/core/model/recovery_keys.h"

namespace sotto::core {

SecretBytes RecoveryKeys::encode() const {
    return SecretWriter().bytes(sealedIdentity).bytes(backupKey.encode().view()).take();
}

std::optional<RecoveryKeys> RecoveryKeys::parse(const crypto::Provider& crypto, ByteView encoded,
                                                const protocol::DeviceList& list) {
    Reader reader(encoded);
    const ByteView sealedIdentity = reader.bytes();
    auto backupKey = e2ee::BackupKey::parse(reader.bytes());
    if (!backupKey || list.keyChanges.empty() ||
        list.keyChanges.back().sealedIdentity != crypto.sha256({sealedIdentity}))
        return std::nullopt;
    return RecoveryKeys{sealedIdentity.toByteArray(), std::move(*backupKey)};
}

std::optional<RecoveryKeys> RecoveryKeys::load(Tx tx, const Context& context) {
    return parse(context.crypto, tx.settings().get(Setting).view(), context.self(tx).devices);
}

} // namespace sotto::core
