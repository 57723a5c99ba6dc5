#pragma once

#include "server/storage/file_store.h"

namespace sotto::server {

/// Keeps each file's chunks end to end in a file named by its id. It holds no descriptor between calls, so
/// any number of transfers need only one.
class FolderChunkStore final : public ChunkStore {
public:
    /// The folder is made with the first file.
    explicit FolderChunkStore(QString folder) : m_folder(std::move(folder)) {}

    bool create(const FileRecord& file) override;
    qint64 count(const FileClaim& file) override;
    bool write(const FileClaim& file, const protocol::ChunkFrame& chunk) override;
    bool sync(const protocol::FileId& file) override;
    Result<> read(const FileClaim& file, qint64 index, MutableBytes sealed) override;
    bool erase(const protocol::FileId& file) override;
    std::vector<protocol::FileId> all() override;

    QString pathOf(const protocol::FileId& file) const { return m_folder + u'/' + file.toHex(); }

private:
    QString m_folder;
};

} // namespace sotto::server
