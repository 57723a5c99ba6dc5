#pragma once

#include "server/storage/store.h"

namespace sotto::server {

/// Where the sealed chunks of files lie. A call that returns false has failed for now, as on a full disk.
class ChunkStore {
public:
    virtual ~ChunkStore() = default;

    /// Makes a place for the file, unless it has one. Writing goes on after the record's chunks.
    [[nodiscard]] virtual bool create(const FileRecord& file) = 0;
    /// How many whole chunks are there from the first on. It can be below the record's count after a restore.
    virtual qint64 count(const FileClaim& file) = 0;
    /// Whether write() changes what readers get, even before adopt().
    virtual bool overwrites() const { return true; }
    [[nodiscard]] virtual bool write(const FileClaim& file, const protocol::ChunkFrame& chunk) = 0;
    /// Makes all that was written durable.
    [[nodiscard]] virtual bool sync(const protocol::FileId& file) = 0;
    /// Follows sync(), in the transaction that raises the record's count from `first` to `end`.
    [[nodiscard]] virtual bool adopt(const protocol::FileId& /*file*/, qint64 /*first*/, qint64 /*end*/) {
        return true;
    }
    /// Fails with UnknownFile if the chunk is gone for good.
    virtual Result<> read(const FileClaim& file, qint64 index, MutableBytes sealed) = 0;
    [[nodiscard]] virtual bool erase(const protocol::FileId& file) = 0;
    /// Inside a transaction. It may leave out those that have a record.
    virtual std::vector<protocol::FileId> all() = 0;
    /// Finishes the deletions that have failed.
    [[nodiscard]] virtual bool tidy() { return true; }
};

struct FilePolicy {
    qint64 maxSize = 0;
    /// For one account.
    FileAmount quota;
    /// Nothing keeps complete files without end.
    std::optional<std::chrono::seconds> retention;
    std::chrono::seconds unfinishedRetention{};
};

/// Copies and syncs the record's chunks, as far as `from` has them, and gives how many those are. They have
/// yet to be adopted. Fails with Storage if it could not read, and with ServerStorage if it could not write.
Result<qint64> copyFileChunks(const FileRecord& record, ChunkStore& from, ChunkStore& to);
/// Follows Store::copyFrom(), in the same transactions. A file whose chunks are not all on `from` is recorded
/// as unfinished. Gives how many complete ones that befell. Fails as above.
Result<qint64> copyChunks(ChunkStore& from, Store& target, ChunkStore& to);

/// The files of docs/developers/protocol/files.md. It has a connection to the database and a thread to
/// itself, so that no envelope waits for a file. Every call may fail with ServerStorage.
class FileStore {
public:
    FileStore(std::unique_ptr<Store> store, std::unique_ptr<ChunkStore> chunkStore)
        : m_store(std::move(store)), m_chunkStore(std::move(chunkStore)) {}

    /// Creates or finds the file, and gives its durable chunks. Fails with FileTooLarge, FileQuota or
    /// UnknownFile.
    Result<qint64> begin(const FileClaim& claim, const FilePolicy& policy, WallTime now);
    Result<> write(const FileClaim& claim, const protocol::ChunkFrame& chunk);
    /// Makes the first `chunks`, which have all been written, durable.
    Result<qint64> commit(const FileClaim& claim, qint64 chunks, WallTime now);
    /// Fails with UnknownFile unless it is that account's, and complete.
    Result<qint64> chunksIfComplete(const protocol::FileId& id, AccountNumber owner);

    /// Chunk frames, one after another. Fails with UnknownFile, or with Malformed if `first` is past the end.
    Result<QByteArray> read(const protocol::FileId& id, qint64 first, qint64 count);

    Result<FileAmount> heldBy(AccountNumber owner);
    Result<std::vector<ListedFile>> list(AccountNumber owner, const std::optional<protocol::FileId>& after,
                                         qint64 most);

    /// As FileTable's, and then they delete the file if nobody needs it any more.
    Result<> hold(const protocol::FileId& id, AccountNumber owner,
                  std::span<const protocol::AccountId> readers);
    Result<> release(const protocol::FileId& id, const protocol::AccountId& reader);

    /// Does nothing to a file that is not that account's.
    Result<> erase(const protocol::FileId& id, AccountNumber owner);
    /// Does nothing unless that account has been removed.
    Result<> eraseKeptOf(AccountNumber owner);
    /// Deletes the files that nobody needs or can finish, and chunks that have no record.
    Result<> purge() { return purge({}, {}); }
    /// Also deletes what was last touched before the cutoff for its state.
    Result<> purge(WallTime completeCutoff, WallTime unfinishedCutoff);

private:
    /// Fails with UnknownFile.
    Result<FileRecord> find(const protocol::FileId& id);
    Result<FileRecord> findUnfinished(const FileClaim& claim);
    /// Inside a transaction.
    Result<> checkRoom(const FileClaim& claim, const FilePolicy& policy);
    /// Saves `record` if `allowed`, which no other server's change to that owner's files can overtake.
    Result<qint64> saveIf(const FileRecord& record, WallTime now, const std::function<Result<>()>& allowed);
    Result<> changeReaders(const protocol::FileId& id, const std::function<void()>& change);
    Result<> erase(std::span<const protocol::FileId> ids);

    std::unique_ptr<Store> m_store;
    std::unique_ptr<ChunkStore> m_chunkStore;
};

} // namespace sotto::server
