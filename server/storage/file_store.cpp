#include "server/storage/file_store.h"

namespace sotto::server {

using protocol::ChunkFrame;
using protocol::FileId;

Result<qint64> FileStore::begin(const FileClaim& claim, const FilePolicy& policy, WallTime now) {
    const auto found = find(claim.id);
    if (found.is(ErrorCode::UnknownFile)) {
        if (const auto room = checkRoom(claim, policy); !room)
            return room.error();
    } else if (!found || !found->answers(claim)) {
        return found ? ErrorCode::UnknownFile : ErrorCode::ServerStorage;
    }
    const FileRecord record{claim, found ? std::min(found->chunks, m_shelf->count(claim)) : 0};
    if (record.isComplete())
        return record.chunks;
    return m_shelf->create(claim.id) ? save(record, now) : ErrorCode::ServerStorage;
}

Result<> FileStore::write(const FileClaim& claim, const ChunkFrame& chunk) {
    if (const auto record = findUnfinished(claim); !record)
        return record.error();
    return m_shelf->write(chunk) ? Result<>() : ErrorCode::ServerStorage;
}

Result<qint64> FileStore::commit(const FileClaim& claim, qint64 chunks, WallTime now) {
    const auto record = findUnfinished(claim);
    if (record.is(ErrorCode::UnknownFile))
        return chunksIfComplete(claim.id, claim.owner);
    return record && m_shelf->sync(claim.id) ? save({claim, chunks}, now) : ErrorCode::ServerStorage;
}

Result<qint64> FileStore::chunksIfComplete(const FileId& id, AccountNumber owner) {
    const auto record = find(id);
    if (!record)
        return record.error();
    return record->owner == owner && record->isComplete() ? Result<qint64>(record->chunks)
                                                          : ErrorCode::UnknownFile;
}

Result<QByteArray> FileStore::read(const FileId& id, qint64 first, qint64 count) {
    const auto record = find(id);
    if (!record)
        return record.error();
    if (!record->isComplete() || m_shelf->count(*record) < record->chunks)
        return ErrorCode::UnknownFile;
    if (first >= record->chunks)
        return ErrorCode::Malformed;

    const qint64 end = std::min(first + count, record->chunks);
    QByteArray frames;
    frames.reserve((end - first) *
                   (protocol::FrameHeaderSize + ChunkFrame::HeaderSize + record->layout.sealedLength(first)));
    QByteArray sealed;
    for (qint64 index = first; index < end; ++index) {
        sealed.resize(record->layout.sealedLength(index));
        if (!m_shelf->read(id, index, mutableBytes(sealed)))
            return ErrorCode::ServerStorage;
        frames += ChunkFrame{id, static_cast<std::uint32_t>(index), sealed}.encode();
    }
    return frames;
}

Result<> FileStore::erase(const FileId& id, AccountNumber owner) {
    const auto record = find(id);
    if (record.is(ErrorCode::ServerStorage))
        return record.error();
    return record && record->owner == owner ? erase({&id, 1}) : Result<>();
}

Result<> FileStore::purge(WallTime completeCutoff, WallTime unfinishedCutoff) {
    std::vector<FileId> due;
    const auto listed = m_store->read([&] {
        due = m_store->files().dueForDeletion(completeCutoff, unfinishedCutoff);
        for (const FileId& id : m_shelf->all()) {
            if (!m_store->files().find(id))
                due.push_back(id);
        }
    });
    if (!listed)
        return ErrorCode::ServerStorage;
    return due.empty() ? Result<>() : erase(due);
}

Result<FileRecord> FileStore::find(const FileId& id) {
    std::optional<FileRecord> record;
    if (!m_store->read([&] { record = m_store->files().find(id); }))
        return ErrorCode::ServerStorage;
    return record ? Result<FileRecord>(*record) : ErrorCode::UnknownFile;
}

/// A file may expire, and its id be taken by someone else, while a connection still has it open.
Result<FileRecord> FileStore::findUnfinished(const FileClaim& claim) {
    auto record = find(claim.id);
    return record && (!record->answers(claim) || record->isComplete()) ? ErrorCode::UnknownFile
                                                                       : std::move(record);
}

Result<> FileStore::checkRoom(const FileClaim& claim, const FilePolicy& policy) {
    if (claim.layout.size > policy.maxSize)
        return ErrorCode::FileTooLarge;
    FileAmount held;
    if (!m_store->read([&] { held = m_store->files().heldBy(claim.owner); }))
        return ErrorCode::ServerStorage;
    if (held.files >= policy.quota.files || held.bytes + claim.layout.size > policy.quota.bytes)
        return ErrorCode::FileQuota;
    return {};
}

Result<qint64> FileStore::save(const FileRecord& record, WallTime now) {
    if (!m_store->write([&] { m_store->files().save(record, now); }))
        return ErrorCode::ServerStorage;
    return record.chunks;
}

/// The bytes go first, which makes room for the commit on a full disk.
Result<> FileStore::erase(std::span<const FileId> ids) {
    bool erased = true;
    for (const FileId& id : ids)
        erased = m_shelf->erase(id) && erased;
    const auto written = m_store->write([&] {
        for (const FileId& id : ids)
            m_store->files().erase(id);
    });
    return erased && written ? Result<>() : ErrorCode::ServerStorage;
}

} // namespace sotto::server
