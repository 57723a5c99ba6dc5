#include "client/core/transfer/chunk_source.h"

#include "client/core/transfer/tag_log.h"
#include "client/platform/disk.h"
#include "common/crypto/chunk_cipher.h"
#include "common/crypto/sha256_stream.h"

#include <QFileInfo>

namespace sotto::core {
namespace {

using protocol::FileLayout;

static_assert(FileLayout::PlainChunk == crypto::ChunkCipher::ChunkSize && FileLayout::Tag == crypto::TagSize);

class ChunkSealer {
public:
    ChunkSealer(const crypto::Provider& crypto, const store::FileKey& key, FileLayout layout)
        : m_cipher(crypto, key.span()), m_layout(layout) {}

    /// Valid until the next call.
    ByteView seal(qint64 index, ByteView plaintext) {
        const MutableBytes sealed = MutableBytes(m_buffer).first(m_layout.sealedLength(index));
        m_cipher.seal({static_cast<std::uint64_t>(index), index + 1 == m_layout.chunks()}, plaintext, sealed);
        return sealed;
    }

private:
    crypto::ChunkCipher m_cipher;
    FileLayout m_layout;
    std::vector<std::uint8_t> m_buffer = std::vector<std::uint8_t>(FileLayout::SealedChunk);
};

bool isAsChosen(const platform::DiskFile& file, qint64 size, qint64 modified) {
    const platform::DiskFile::Status now = file.status();
    return now.size == size && now.modified == modified;
}

class SealingSource final : public ChunkSource {
public:
    SealingSource(const crypto::Provider& crypto, const store::StoredUpload& upload, platform::DiskFile file,
                  std::unique_ptr<TagLog> tags, QString copyPath)
        : m_file(std::move(file)), m_tags(std::move(tags)), m_layout{upload.size},
          m_modified(upload.modified), m_changed{ErrorCode::FileChanged, upload.path},
          m_sealer(crypto, upload.key, m_layout), m_hash(crypto.sha256Stream()),
          m_copyPath(std::move(copyPath)) {
        if (m_copyPath.isEmpty())
            return;
        if (auto copy = platform::DiskFile::openInProfile(m_copyPath))
            m_copy.emplace(std::move(*copy));
    }

    qint64 firstUnread() const override { return m_hashed; }
    bool accountsFor(qint64 count) const override { return count <= m_tags->count(); }

    Result<ByteView> read(qint64 index) override {
        const qint64 length = m_layout.plainLength(index);
        auto plaintext = m_file.read(index * FileLayout::PlainChunk, m_plaintext.writable().first(length));
        if (!plaintext)
            return plaintext;
        if (plaintext->size() != length)
            return m_changed;
        const ByteView sealed = m_sealer.seal(index, *plaintext);
        const auto admitted = m_tags->admit(index, sealed.last(FileLayout::Tag));
        if (!admitted || !*admitted)
            return admitted ? m_changed : admitted.error();
        if (index == m_hashed) {
            m_hash->add(*plaintext);
            ++m_hashed;
            if (m_copy && !m_copy->stream(index * FileLayout::SealedChunk, sealed))
                giveUpCopy();
        }
        return sealed;
    }

    Result<crypto::Digest> finish() override {
        if (!isAsChosen(m_file, m_layout.size, m_modified))
            return m_changed;
        if (m_copy && m_copy->sync())
            platform::syncFolder(QFileInfo(m_copyPath).path());
        else if (m_copy)
            giveUpCopy();
        return m_hash->digest();
    }

private:
    void giveUpCopy() {
        m_copy.reset();
        QFile::remove(m_copyPath);
    }

    platform::DiskFile m_file;
    std::unique_ptr<TagLog> m_tags;
    FileLayout m_layout;
    qint64 m_modified;
    Error m_changed;
    ChunkSealer m_sealer;
    std::unique_ptr<crypto::Sha256Stream> m_hash;
    qint64 m_hashed = 0;
    SecretBytes m_plaintext{FileLayout::PlainChunk};
    QString m_copyPath;
    std::optional<platform::DiskFile> m_copy;
};

class CopySource final : public ChunkSource {
public:
    CopySource(const crypto::Provider& crypto, const store::StoredUpload& upload, platform::DiskFile copy)
        : m_copy(std::move(copy)), m_layout{upload.size}, m_hash(upload.copyHash.value()),
          m_cipher(crypto, upload.key.span()) {}

    qint64 firstUnread() const override { return m_layout.chunks(); }
    bool accountsFor(qint64 /*count*/) const override { return true; }
    Result<ByteView> read(qint64 index) override {
        auto sealed = m_copy.read(index * FileLayout::SealedChunk, m_buffer);
        // The server would keep a damaged chunk for good.
        if (sealed && !m_cipher.open({static_cast<std::uint64_t>(index), index + 1 == m_layout.chunks()},
                                     *sealed, m_plaintext.writable().first<crypto::ChunkCipher::ChunkSize>()))
            return ErrorCode::Damaged;
        return sealed;
    }
    Result<crypto::Digest> finish() override { return m_hash; }

private:
    platform::DiskFile m_copy;
    FileLayout m_layout;
    crypto::Digest m_hash;
    crypto::ChunkCipher m_cipher;
    SecretBytes m_plaintext{FileLayout::PlainChunk};
    std::vector<std::uint8_t> m_buffer = std::vector<std::uint8_t>(FileLayout::SealedChunk);
};

} // namespace

Result<std::unique_ptr<ChunkSource>> openChunkSource(const crypto::Provider& crypto,
                                                     const store::StoredUpload& upload,
                                                     const QString& companion, const QString& keepAt) {
    using Pointer = std::unique_ptr<ChunkSource>;
    auto file = upload.copyHash ? platform::DiskFile::openInProfile(companion)
                                : platform::DiskFile::openSource(upload.path);
    if (!file)
        return file.error();
    if (upload.copyHash) {
        const FileLayout layout{upload.size};
        if (file->status().size != layout.sealedSize())
            return ErrorCode::Damaged;
        return Pointer(std::make_unique<CopySource>(crypto, upload, std::move(*file)));
    }

    if (!isAsChosen(*file, upload.size, upload.modified))
        return Error{ErrorCode::FileChanged, upload.path};
    auto tags = TagLog::open(companion, file->status());
    if (!tags)
        return tags.error();
    return Pointer(
        std::make_unique<SealingSource>(crypto, upload, std::move(*file), std::move(*tags), keepAt));
}

void drawFileKey(const crypto::Provider& crypto, store::StoredUpload& upload) {
    upload.file = crypto.randomId<protocol::FileId>();
    crypto.random(upload.key.writable());
}

Result<crypto::Digest> writeSealedCopy(const crypto::Provider& crypto, const store::StoredUpload& upload,
                                       const PlainChunks& content, const QString& path) {
    const auto copy = platform::DiskFile::openInProfile(path);
    if (!copy)
        return copy.error();
    const FileLayout layout{upload.size};
    ChunkSealer sealer(crypto, upload.key, layout);
    const auto hash = crypto.sha256Stream();
    for (qint64 index = 0; index < layout.chunks(); ++index) {
        const auto plaintext = content(index);
        if (!plaintext)
            return plaintext.error();
        hash->add(*plaintext);
        const auto written = copy->write(index * FileLayout::SealedChunk, sealer.seal(index, *plaintext));
        if (!written)
            return written.error();
    }
    if (const auto synced = copy->sync(); !synced)
        return synced.error();
    platform::syncFolder(QFileInfo(path).path());
    return hash->digest();
}

} // namespace sotto::core
