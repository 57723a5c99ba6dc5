#include "client/core/transfer/file_opener.h"

namespace sotto::core {

Result<std::unique_ptr<FileOpener>> FileOpener::create(const crypto::Provider& crypto,
                                                       const e2ee::FileBody& file, const QString& folder) {
    if (file.key.size() != crypto::KeyView::extent || file.size < 0 ||
        file.size > protocol::FileLayout::MaxSize)
        return ErrorCode::FileDamaged;
    auto output = folder.isEmpty() ? std::unique_ptr<OutputFile>() : OutputFile::create(folder);
    if (!output)
        return output.error();
    return std::unique_ptr<FileOpener>(new FileOpener(crypto, file, std::move(*output)));
}

Result<std::unique_ptr<FileOpener>> FileOpener::createChecker(const crypto::Provider& crypto,
                                                              const e2ee::FileBody& file) {
    auto opener = create(crypto, file, {});
    if (opener)
        (*opener)->m_checksOnly = true;
    return opener;
}

FileOpener::FileOpener(const crypto::Provider& crypto, const e2ee::FileBody& file,
                       std::unique_ptr<OutputFile> output)
    : m_file(file), m_cipher(crypto, crypto::KeyView(unsignedData(file.key), crypto::KeyView::extent)),
      m_hash(crypto.sha256Stream()), m_output(std::move(output)) {}

Result<> FileOpener::absorb(ByteView sealed) {
    const protocol::FileLayout layout{m_file.size};
    do {
        if (m_count == layout.chunks() || sealed.size() < layout.sealedLength(m_count))
            return ErrorCode::FileDamaged;
        const ByteView chunk = sealed.first(layout.sealedLength(m_count));
        const auto plaintext =
            m_cipher.open({static_cast<std::uint64_t>(m_count), m_count + 1 == layout.chunks()}, chunk,
                          m_plaintext.writable().first<crypto::ChunkCipher::ChunkSize>());
        if (!plaintext)
            return ErrorCode::FileDamaged;
        m_hash->add(*plaintext);
        if (auto written = m_output ? m_output->append(*plaintext) : Result<>(); !written)
            return written;
        if (!m_output && !m_checksOnly)
            m_content.append(*plaintext);
        ++m_count;
        sealed = sealed.sliced(chunk.size());
    } while (!sealed.isEmpty());
    return {};
}

Result<QString> FileOpener::conclude() {
    if (m_count != protocol::FileLayout{m_file.size}.chunks() || m_hash->digest() != m_file.sha256)
        return ErrorCode::FileDamaged;
    return m_output ? m_output->publish(m_file.name) : QString();
}

} // namespace sotto::core
