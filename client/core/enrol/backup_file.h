#pragma once

// A backup is a header, which wraps the archive's key under the passphrase, and an archive of the account's
// record and a snapshot.

#include "client/core/enrol/archive.h"
#include "client/core/model/account.h"

namespace sotto::core {

/// Returns the key for the archive that is to follow.
Result<ArchiveKey> writeBackupHeader(const crypto::Provider& crypto, QFileDevice& file,
                                     const SecretBytes& passphrase);
/// Fails with NotABackup, NewerFormat, BackupDamaged or WrongPassphrase.
Result<ArchiveKey> readBackupHeader(const crypto::Provider& crypto, QFileDevice& file,
                                    const SecretBytes& passphrase);

/// What outlasts the device: name, account, server, CA and identity key.
SecretBytes encodeIdentity(const Account& account);
[[nodiscard]] bool decodeIdentity(ByteView record, Account& account);

} // namespace sotto::core
