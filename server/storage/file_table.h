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

struct ListedFile {
    protocol::FileId id;
    qint64 size = 0;
    bool complete = false;
    /// When it was completed or, until then, last added to.
    WallTime storedAt{};
};

/// The files that one removed account has left.
struct KeptFiles {
    AccountNumber owner = 0;
    FileAmount amount;
    WallTime newest{};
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
    /// In order of id.
    std::vector<ListedFile> list(AccountNumber owner, const std::optional<protocol::FileId>& after,
                                 qint64 most);
    std::vector<KeptFiles> keptOfRemovedAccounts();
    /// None unless that account has been removed.
    std::vector<protocol::FileId> keptOf(AccountNumber owner);
    /// Those last touched before the cutoff for their state, those that isReleased(), and the unfinished ones
    /// of removed accounts.
    std::vector<protocol::FileId> dueForDeletion(WallTime completeCutoff, WallTime unfinishedCutoff);

    /// Does nothing unless it is that account's, and has not been held before.
    void hold(const protocol::FileId& id, AccountNumber owner, std::span<const protocol::AccountId> readers);
    /// Also counts if it comes before the hold.
    void release(const protocol::FileId& id, const protocol::AccountId& reader);
    /// It is complete and held, and each of its readers has released it or has been removed.
    bool isReleased(const protocol::FileId& id);

    void save(const FileRecord& record, WallTime now);
    void forgetChunksFrom(const protocol::FileId& id, qint64 first);
    void erase(const protocol::FileId& id);

private:
    sql::Database& m_database;
};

} // namespace sotto::server
