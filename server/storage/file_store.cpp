#include "server/storage/file_store.h"

namespace sotto::server {

using protocol::ChunkFrame;
using protocol::FileId;

Result<qint64> copyFileChunks(const FileRecord& record, ChunkStore& from, ChunkStore& to) {
    if (!to.create({static_cast<const FileClaim&>(record), 0}))
        return ErrorCode::ServerStorage;
    QByteArray sealed;
    std::uint32_t index = 0;
    for (const qint64 chunks = std::min(record.chunks, from.count(record)); index < chunks; ++index) {
        sealed.resize(record.layout.sealedLength(index));
        const auto read = from.read(record, index, mutableBytes(sealed));
        if (read.is(ErrorCode::UnknownFile))
            break;
        if (!read)
            return Error{ErrorCode::Storage, read.error().detail};
        if (!to.write(record, {record.id, index, sealed}))
            return ErrorCode::ServerStorage;
    }
    return to.sync(record.id) ? Result<qint64>(index) : ErrorCode::ServerStorage;
}

Result<qint64> copyChunks(ChunkStore& from, Store& target, ChunkStore& to) {
    qint64 missing = 0;
    for (const FileId& id : target.files().all()) {
        const FileRecord record = target.files().find(id).value_or(FileRecord());
        const auto chunks = copyFileChunks(record, from, to);
        if (!chunks || !to.adopt(id, 0, *chunks))
            return chunks ? Error{ErrorCode::ServerStorage, {}} : chunks.error();
        if (*chunks < record.chunks)
            target.files().forgetChunksFrom(id, *chunks);
        missing += *chunks < record.chunks && record.isComplete() ? 1 : 0;
    }
    return missing;
}

Result<qint64> FileStore::begin(const FileClaim& claim, const FilePolicy& policy, WallTime now) {
    const auto found = find(claim.id);
    if (found.is(ErrorCode::UnknownFile)) {
        Result<> room = ErrorCode::ServerStorage;
        if (!m_store->read([&] { room = checkRoom(claim, policy); }) || !room)
            return room ? ErrorCode::ServerStorage : room.error().code;
    } else if (!found || !found->answers(claim)) {
        return found ? ErrorCode::UnknownFile : ErrorCode::ServerStorage;
    }
    const FileRecord record{claim, found ? std::min(found->chunks, m_chunkStore->count(claim)) : 0};
    if (record.isComplete())
        return record.chunks;
    if (!m_chunkStore->create(record))
        return ErrorCode::ServerStorage;
    return saveIf(record, now, [&]() -> Result<> {
        const auto current = m_store->files().find(claim.id);
        if (!current)
            return checkRoom(claim, policy);
        return found && found->chunks == current->chunks ? Result<>() : ErrorCode::ServerStorage;
    });
}

Result<> FileStore::write(const FileClaim& claim, const ChunkFrame& chunk) {
    if (const auto record = m_chunkStore->overwrites() ? findUnfinished(claim) : FileRecord(); !record)
        return record.error();
    return m_chunkStore->write(claim, chunk) ? Result<>() : ErrorCode::ServerStorage;
}

Result<qint64> FileStore::commit(const FileClaim& claim, qint64 chunks, WallTime now) {
    const auto record = findUnfinished(claim);
    if (record.is(ErrorCode::UnknownFile))
        return chunksIfComplete(claim.id, claim.owner);
    if (!record || !m_chunkStore->sync(claim.id))
        return ErrorCode::ServerStorage;
    return saveIf({claim, chunks}, now, [&]() -> Result<> {
        const auto current = m_store->files().find(claim.id);
        const bool isAllowed = current && current->answers(claim) && !current->isComplete() &&
                               m_chunkStore->adopt(claim.id, current->chunks, chunks);
        return isAllowed ? Result<>() : ErrorCode::ServerStorage;
    });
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
    if (!record->isComplete() || m_chunkStore->count(*record) < record->chunks)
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
        if (const auto read = m_chunkStore->read(*record, index, mutableBytes(sealed)); !read)
            return read.is(ErrorCode::UnknownFile) ? ErrorCode::UnknownFile : ErrorCode::ServerStorage;
        frames += ChunkFrame{id, static_cast<std::uint32_t>(index), sealed}.encode();
    }
    return frames;
}

Result<FileAmount> FileStore::heldBy(AccountNumber owner) {
    FileAmount held;
    if (!m_store->read([&] { held = m_store->files().heldBy(owner); }))
        return ErrorCode::ServerStorage;
    return held;
}

Result<std::vector<ListedFile>> FileStore::list(AccountNumber owner, const std::optional<FileId>& after,
                                                qint64 most) {
    std::vector<ListedFile> files;
    if (!m_store->read([&] { files = m_store->files().list(owner, after, most); }))
        return ErrorCode::ServerStorage;
    return files;
}

Result<> FileStore::hold(const FileId& id, AccountNumber owner,
                         std::span<const protocol::AccountId> readers) {
    return changeReaders(id, [&] { m_store->files().hold(id, owner, readers); });
}

Result<> FileStore::release(const FileId& id, const protocol::AccountId& reader) {
    return changeReaders(id, [&] { m_store->files().release(id, reader); });
}

/// It looks after the commit, so that of two nodes that each take a last release, one sees both.
Result<> FileStore::changeReaders(const FileId& id, const std::function<void()>& change) {
    bool released = false;
    if (!m_store->write(change) || !m_store->read([&] { released = m_store->files().isReleased(id); }))
        return ErrorCode::ServerStorage;
    return released ? erase({&id, 1}) : Result<>();
}

Result<> FileStore::eraseKeptOf(AccountNumber owner) {
    std::vector<FileId> kept;
    if (!m_store->read([&] { kept = m_store->files().keptOf(owner); }))
        return ErrorCode::ServerStorage;
    return erase(kept);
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
        for (const FileId& id : m_chunkStore->all()) {
            if (!m_store->files().find(id))
                due.push_back(id);
        }
    });
    const auto erased = listed && !due.empty() ? erase(due) : listed;
    return erased && m_chunkStore->tidy() ? Result<>() : ErrorCode::ServerStorage;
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
    const FileAmount held = m_store->files().heldBy(claim.owner);
    if (held.files >= policy.quota.files || held.bytes + claim.layout.size > policy.quota.bytes)
        return ErrorCode::FileQuota;
    return {};
}

Result<qint64> FileStore::saveIf(const FileRecord& record, WallTime now,
                                 const std::function<Result<>()>& allowed) {
    Result<> verdict;
    const auto written = m_store->write([&] {
        m_store->lockFilesOf(record.owner);
        verdict = allowed();
        if (verdict)
            m_store->files().save(record, now);
    });
    if (!written)
        return ErrorCode::ServerStorage;
    return verdict ? Result<qint64>(record.chunks) : verdict.error();
}

/// The bytes go first, which makes room for the commit on a full disk.
Result<> FileStore::erase(std::span<const FileId> ids) {
    bool erased = true;
    for (const FileId& id : ids)
        erased = m_chunkStore->erase(id) && erased;
    const auto written = m_store->write([&] {
        for (const FileId& id : ids)
            m_store->files().erase(id);
    });
    return erased && written ? Result<>() : ErrorCode::ServerStorage;
}

} // namespace sotto::server
