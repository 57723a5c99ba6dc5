#include "client/core/transfer/copy_reader.h"

#include "client/store/tables/transfer_store.h"

namespace sotto::core {

CopyReader::CopyReader(const crypto::Provider& crypto, const e2ee::FileBody& file, platform::DiskFile copy)
    : m_copy(std::move(copy)), m_layout{file.size},
      m_cipher(crypto, Reader(file.key).secret<store::FileKey>().span()),
      m_sealed(protocol::FileLayout::SealedChunk) {}

Result<CopyReader> CopyReader::open(const crypto::Provider& crypto, const e2ee::FileBody& file,
                                    const QString& path) {
    auto copy = platform::DiskFile::openInProfile(path);
    return copy ? Result<CopyReader>(CopyReader(crypto, file, std::move(*copy))) : copy.error();
}

Result<ByteView> CopyReader::chunk(qint64 index) {
    auto sealed = m_copy.read(index * protocol::FileLayout::SealedChunk, m_sealed);
    if (!sealed)
        return sealed;
    const auto plaintext =
        m_cipher.open({static_cast<std::uint64_t>(index), index + 1 == m_layout.chunks()}, *sealed,
                      m_plaintext.writable().first<crypto::ChunkCipher::ChunkSize>());
    return plaintext && plaintext->size() == m_layout.plainLength(index) ? Result<ByteView>(*plaintext)
                                                                         : ErrorCode::FileDamaged;
}

Result<SecretBytes> CopyReader::all() {
    SecretWriter content(m_layout.size);
    for (qint64 index = 0; index < m_layout.chunks(); ++index) {
        const auto plaintext = chunk(index);
        if (!plaintext)
            return plaintext.error();
        content.raw(*plaintext);
    }
    return content.take();
}

} // namespace sotto::core
