#pragma once

// The requests of docs/developers/protocol/recovery.md.

#include "common/base/encoding.h"
#include "common/crypto/types.h"

namespace sotto::protocol {

namespace op {
inline constexpr auto Recover = "recover"_L1;
inline constexpr auto RecoveryStatus = "recovery_status"_L1;
inline constexpr auto RecoveryRelease = "recovery_release"_L1;
inline constexpr auto BackupParts = "backup_parts"_L1;
inline constexpr auto BackupPut = "backup_put"_L1;
inline constexpr auto BackupCommit = "backup_commit"_L1;
inline constexpr auto BackupGet = "backup_get"_L1;
} // namespace op

/// How long someone has to object to what a thief, or the team's admins, have begun.
inline constexpr std::chrono::days ObjectionPeriod(14);

using BackupPartId = FixedBytes<16, struct BackupPartRole>;
/// A sealed part, or a root.
inline constexpr qsizetype MaxBackupPartSize = qsizetype{384} * 1024;
/// In one page of `backup_parts`, and among those that one `backup_commit` drops.
inline constexpr qsizetype MaxPartIds = 16'384;
inline constexpr qsizetype MaxSealedIdentitySize = 4096;

inline QByteArray recoveryProofBody(const crypto::Digest& authority, ByteView challenge) {
    return Writer().bytes("Sotto recovery proof").raw(authority).bytes(challenge).take();
}

} // namespace sotto::protocol
