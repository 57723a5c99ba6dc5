#include "server/storage/sqlite/folder_chunk_store.h"

#include "server/storage/disk.h"

#include <QDir>

#include <fcntl.h>

namespace sotto::server {
namespace {

using protocol::FileLayout;

/// Write-back starts after this many chunks, so that the disk works while the rest arrives.
constexpr qint64 ChunksPerWriteBack = 32;

bool openAt(QFile& file, QIODevice::OpenMode mode, qint64 index) {
    return file.open(mode | QIODevice::ExistingOnly | QIODevice::Unbuffered) &&
           file.seek(index * FileLayout::SealedChunk);
}

} // namespace

bool FolderChunkStore::create(const FileRecord& file) {
    const bool hasFolder =
        QFile::exists(m_folder) || (QDir().mkdir(m_folder) && syncPath(QFileInfo(m_folder).path()));
    return hasFolder && QFile(pathOf(file.id)).open(QIODevice::ReadWrite) && syncPath(m_folder);
}

qint64 FolderChunkStore::count(const FileClaim& file) {
    const qint64 size = QFile(pathOf(file.id)).size();
    return size >= file.layout.sealedSize() ? file.layout.chunks() : size / FileLayout::SealedChunk;
}

bool FolderChunkStore::write(const FileClaim& /*file*/, const protocol::ChunkFrame& chunk) {
    QFile file(pathOf(chunk.file));
    if (spaceAbove(FileReserve, m_folder) < chunk.sealed.size() ||
        !openAt(file, QIODevice::ReadWrite, chunk.index) ||
        file.write(chunk.sealed.data(), chunk.sealed.size()) != chunk.sealed.size())
        return false;
    if ((chunk.index + 1) % ChunksPerWriteBack == 0) {
        const qint64 length = ChunksPerWriteBack * FileLayout::SealedChunk;
        ::sync_file_range(file.handle(), file.pos() - length, length, SYNC_FILE_RANGE_WRITE);
    }
    return true;
}

bool FolderChunkStore::sync(const protocol::FileId& file) {
    return syncPath(pathOf(file));
}

Result<> FolderChunkStore::read(const FileClaim& file, qint64 index, MutableBytes sealed) {
    QFile source(pathOf(file.id));
    if (openAt(source, QIODevice::ReadOnly, index) &&
        source.read(reinterpret_cast<char*>(sealed.data()), std::ssize(sealed)) == std::ssize(sealed))
        return {};
    return Error{ErrorCode::Storage, source.errorString()};
}

bool FolderChunkStore::erase(const protocol::FileId& file) {
    return QFile::remove(pathOf(file)) || !QFile::exists(pathOf(file));
}

std::vector<protocol::FileId> FolderChunkStore::all() {
    std::vector<protocol::FileId> files;
    for (const QString& name : QDir(m_folder).entryList(QDir::Files, QDir::Unsorted)) {
        if (const auto id = protocol::FileId::fromHex(name))
            files.push_back(*id);
    }
    return files;
}

} // namespace sotto::server
