#pragma once

// A stream of records, sealed in chunks, so that neither end holds more than a record in memory.

#include "common/base/encoding.h"
#include "common/crypto/chunk_cipher.h"

#include <QFileDevice>

namespace sotto::core {

/// Seals one archive only.
using ArchiveKey = Secret<32, struct ArchiveKeyRole>;

class RecordSink {
public:
    virtual ~RecordSink() = default;

    virtual void add(ByteView record) = 0;
    /// The bytes that it would take if it ended now.
    virtual qint64 size() const = 0;
};

class ArchiveWriter final : public RecordSink {
public:
    ArchiveWriter(const crypto::Provider& crypto, const ArchiveKey& key, QFileDevice& file);

    void add(ByteView record) override;
    /// For records that have their lengths in front already, cut anywhere.
    void append(ByteView records);
    qint64 size() const override { return m_file.pos() + m_pending.size() + crypto::TagSize; }
    /// Fails with FileUnwritable if any write did.
    Result<> finish();

private:
    void writeChunk(ByteView plaintext, bool last);

    crypto::ChunkCipher m_cipher;
    QFileDevice& m_file;
    SecretBytes m_pending;
    std::uint64_t m_index = 0;
    bool m_failed = false;
};

class ArchiveReader {
public:
    /// Reads from the file's present position to its end.
    ArchiveReader(const crypto::Provider& crypto, const ArchiveKey& key, QFileDevice& file);

    /// Empty at the authentic end. Fails with BackupDamaged.
    Result<SecretBytes> next();

private:
    bool readChunk();

    crypto::ChunkCipher m_cipher;
    QFileDevice& m_file;
    SecretBytes m_buffer;
    qsizetype m_taken = 0;
    std::uint64_t m_index = 0;
    bool m_ended = false;
};

Error unwritable(const QFileDevice& file);

} // namespace sotto::core
