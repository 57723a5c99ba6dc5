#pragma once

#include "client/core/transfer/output_file.h"
#include "client/e2ee/file_body.h"
#include "common/crypto/chunk_cipher.h"
#include "common/crypto/sha256_stream.h"
#include "common/protocol/file_requests.h"

namespace sotto::core {

/// Turns a file's sealed chunks, in order, into its content, and lets nobody see that before all of it has
/// been checked. Everything fails with FileDamaged or FileUnwritable. One thread uses it at a time.
class FileOpener {
public:
    /// The content goes into `folder`, or into memory if that is empty.
    static Result<std::unique_ptr<FileOpener>> create(const crypto::Provider& crypto,
                                                      const e2ee::FileBody& file, const QString& folder);
    /// The content goes nowhere.
    static Result<std::unique_ptr<FileOpener>> createChecker(const crypto::Provider& crypto,
                                                             const e2ee::FileBody& file);

    /// How many chunks have opened. One that fails does not count, and may be offered again.
    qint64 count() const { return m_count; }
    /// Takes the next chunks, end to end: at least one.
    Result<> absorb(ByteView sealed);

    /// Checks the hash, and gives the path of the saved file, if it is one.
    Result<QString> conclude();
    /// After conclude().
    const QByteArray& content() const { return m_content; }

private:
    FileOpener(const crypto::Provider& crypto, const e2ee::FileBody& file,
               std::unique_ptr<OutputFile> output);

    e2ee::FileBody m_file;
    crypto::ChunkCipher m_cipher;
    std::unique_ptr<crypto::Sha256Stream> m_hash;
    std::unique_ptr<OutputFile> m_output;
    SecretBytes m_plaintext{crypto::ChunkCipher::ChunkSize};
    QByteArray m_content;
    bool m_checksOnly = false;
    qint64 m_count = 0;
};

} // namespace sotto::core
