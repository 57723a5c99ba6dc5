#pragma once

#include "client/platform/disk_file.h"
#include "client/store/tables/transfer_store.h"

namespace sotto::core {

/// Gives an upload its sealed chunks.
class ChunkSource {
public:
    virtual ~ChunkSource() = default;

    /// Every chunk before this one has been read once. None after it can be read yet.
    virtual qint64 firstUnread() const = 0;
    /// Whether `count` chunks can have left from this source.
    virtual bool accountsFor(qint64 count) const = 0;
    /// Valid until the next call.
    virtual Result<ByteView> read(qint64 index) = 0;
    /// The hash of the plaintext, once all has been read.
    virtual Result<crypto::Digest> finish() = 0;
};

/// Seals the file at `upload.path` as it goes, or reads the profile's sealed copy if `upload` has one.
/// `companion` is the path of the former's TagLog, or of that copy.
/// The former also writes a sealed copy at `keepAt`, unless that is empty or the disk refuses.
/// Fails with FileChanged if the file is not what it was, and with Damaged if it needs a fresh key.
Result<std::unique_ptr<ChunkSource>> openChunkSource(const crypto::Provider& crypto,
                                                     const store::StoredUpload& upload,
                                                     const QString& companion, const QString& keepAt);

/// Gives `upload` a fresh id and key.
void drawFileKey(const crypto::Provider& crypto, store::StoredUpload& upload);

/// Gives one chunk of a file's content, which is valid until the next call.
using PlainChunks = std::function<Result<ByteView>(qint64 index)>;

/// Writes the sealed copy of `content` durably, and gives the hash of `content`.
Result<crypto::Digest> writeSealedCopy(const crypto::Provider& crypto, const store::StoredUpload& upload,
                                       const PlainChunks& content, const QString& path);

} // namespace sotto::core
