#pragma once

#include "server/storage/file_table.h"

namespace sotto::server {

using PartId = FixedBytes<16, struct PartRole>;
/// Names the folder of the bucket in which one cluster keeps its files.
using BucketFolderId = FixedBytes<8, struct BucketFolderRole>;

/// A run of a file's chunks, kept as one object that is never overwritten.
struct Part {
    PartId id;
    qint64 first = 0;
    qint64 end = 0;
};

/// Every object that a cluster has put into its bucket, or may have: a row comes before its object and goes
/// after it. So nothing is ever listed there, and nothing deleted that another has stored.
class PartTable {
public:
    explicit PartTable(sql::Database& database) : m_database(database) {}

    /// Nothing while the chunks are kept in PostgreSQL.
    std::optional<BucketFolderId> folder();
    /// From then on PostgreSQL takes no more chunks.
    void setFolder(const BucketFolderId& id);
    /// One whose chunks are in PostgreSQL.
    std::optional<protocol::FileId> fileToMove();
    void forgetMoved(const protocol::FileId& file);
    /// Gives the disk back, once every file has moved.
    void finishMove();

    /// False unless the file's record still answers that claim.
    [[nodiscard]] bool announce(const FileClaim& file, const Part& part);
    /// Makes announced parts count. False, with none changed, if one has been condemned.
    [[nodiscard]] bool adopt(std::span<const PartId> parts);
    /// The adopted part that holds chunk `index`, and the one after it.
    std::vector<Part> from(const protocol::FileId& file, qint64 index);
    qint64 adoptedChunks(const protocol::FileId& file);
    /// Adopted ones, from a random place on.
    std::vector<PartId> sample(const PartId& from, qint64 most);

    enum class Scope : std::uint8_t { Unadopted, All };
    /// Gives those of the file's parts that it has condemned.
    std::vector<PartId> condemn(const protocol::FileId& file, Scope scope);
    /// All that are, after it has condemned those that nobody has adopted in a day.
    std::vector<PartId> condemned();
    /// Their objects are deleted. The row of one that may still be on its way stays, for another deletion.
    void forget(std::span<const PartId> parts);
    std::vector<protocol::FileId> filesWithoutRecord();

private:
    sql::Database& m_database;
};

} // namespace sotto::server
