#pragma once

#include "client/e2ee/file_body.h"
#include "client/platform/disk_file.h"
#include "common/crypto/chunk_cipher.h"

namespace sotto::core {

/// Opens the profile's whole copy of a file. It fails with FileDamaged.
class CopyReader {
public:
    static Result<CopyReader> open(const crypto::Provider& crypto, const e2ee::FileBody& file,
                                   const QString& path);

    /// Valid until the next call.
    Result<ByteView> chunk(qint64 index);
    Result<SecretBytes> all();

private:
    CopyReader(const crypto::Provider& crypto, const e2ee::FileBody& file, platform::DiskFile copy);

    platform::DiskFile m_copy;
    protocol::FileLayout m_layout;
    crypto::ChunkCipher m_cipher;
    std::vector<std::uint8_t> m_sealed;
    SecretBytes m_plaintext{protocol::FileLayout::PlainChunk};
};

} // namespace sotto::core
