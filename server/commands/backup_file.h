#pragma once

// A backup is "Sotto server backup" | version u8 | the database | list of (file id[16] | that file's chunks).
// The database and each file are written as length u64 | bytes | their SHA-256.

#include "common/crypto/provider.h"
#include "server/setup/data_folder.h"

namespace sotto::server {

/// Writes `database`, a snapshot, and those of `files` that `source` still holds. Fails with Storage.
Result<> packBackup(const crypto::Provider& crypto, const QString& database, const DataFolder& source,
                    std::span<const protocol::FileId> files, const QString& backup);

/// Fills `target`, an empty folder, and syncs it. Fails with Damaged, NewerFormat or Storage.
Result<> unpackBackup(const crypto::Provider& crypto, const QString& backup, const DataFolder& target);

} // namespace sotto::server
