#pragma once

#include "common/base/clock.h"
#include "common/protocol/file_requests.h"
#include "common/sql/database.h"
#include "server/registry/client.h"

namespace sotto::server {

/// Whose file an id names, and how long it is.
struct FileClaim {
    protocol::FileId id;
    AccountNumber owner = 0;
    protocol::FileLayout layout;
};

struct FileRecord : FileClaim {
    /// How many would survive a power cut.
    qint64 chunks = 0;

    bool isComplete() const { return chunks == layout.chunks(); }
    bool answers(const FileClaim& claim) const {
        return owner == claim.owner && layout.size == claim.layout.size;
    }
};

struct FileAmount {
    qint64 files = 0;
    qint64 bytes = 0;
};

/// What is known of each file, apart from its bytes.
class FileTable {
public:
    explicit FileTable(sql::Database& database) : m_database(database) {}

    std::optional<FileRecord> find(const protocol::FileId& id);
    FileAmount heldBy(AccountNumber owner);
    FileAmount total();

    std::vector<protocol::FileId> all();
    std::vector<protocol::FileId> complete();
    /// Those of removed accounts, and those last touched before the cutoff for their state.
    std::vector<protocol::FileId> dueForDeletion(WallTime completeCutoff, WallTime unfinishedCutoff);

    void save(const FileRecord& record, WallTime now);
    void forgetChunksFrom(const protocol::FileId& id, qint64 first);
    void erase(const protocol::FileId& id);

private:
    sql::Database& m_database;
};

} // namespace sotto::server
