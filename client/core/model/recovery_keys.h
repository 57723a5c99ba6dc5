#pragma once

#include "client/core/model/context.h"
#include "client/e2ee/recovery_secret.h"

namespace sotto::core {

/// What the primary keeps for its account's recovery link. None of it opens anything.
struct RecoveryKeys {
    using Tx = store::Transaction<store::SettingStore>;

    static constexpr QLatin1StringView Setting{"recovery"};
    /// Set until a backup has gone under these keys.
    static constexpr QLatin1StringView OwedSetting{"backup owed"};

    /// For a server that has lost it.
    QByteArray sealedIdentity;
    e2ee::BackupKey backupKey;

    SecretBytes encode() const;
    /// Nothing unless they are those of the latest key change of `list`.
    static std::optional<RecoveryKeys> parse(const crypto::Provider& crypto, ByteView encoded,
                                             const protocol::DeviceList& list);
    static std::optional<RecoveryKeys> load(Tx tx, const Context& context);
};

} // namespace sotto::core
