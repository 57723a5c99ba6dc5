#pragma once

#include "client/store/tables/table.h"
#include "common/base/clock.h"
#include "common/protocol/file_requests.h"

namespace sotto::store {

/// Stored by number.
enum class CopyState : std::uint8_t {
    Wanted,
    /// Checked and synced.
    Kept,
    /// By the user.
    Dropped,
    /// The server did not have it, or not as it was sent.
    Missing,
};

/// What this device knows about the file of one message. The name and key stay with the message.
struct StoredAttachment {
    /// The message's row.
    qint64 message = 0;
    protocol::FileId file;
    qint64 size = 0;
    /// An earlier message names the same id, perhaps falsely, so this one's copy lies elsewhere.
    bool sharesId = false;
    bool own = false;
    bool disappears = false;

    CopyState state = CopyState::Wanted;
    /// When a Kept copy is to be checked again, or a Missing file asked for.
    WallTime due{};
    int misses = 0;
    /// The server is known to lack it.
    bool gone = false;
    /// The user took it off the server, so it is never put back.
    bool freed = false;
    /// Of a disappearing message that was sent from here: for whom the server holds the file.
    std::vector<protocol::AccountId> readers;
};

using StoredAttachments = std::vector<StoredAttachment>;

/// Something that is still to be done about a file, and must outlast the program.
struct FileChore {
    /// Stored by number. Delete, Hold and Release are requests to the server.
    enum class Kind : std::uint8_t { Erase, Delete, Hold, Release, PlanHold };

    Kind kind = Kind::Erase;
    protocol::FileId file;
    /// For Hold.
    std::vector<protocol::AccountId> accounts;
    qint64 id = 0;
};

/// A damaged row of these tables reads as no row: an attachment can be made again from its message.
class AttachmentStore : public Table {
public:
    using Table::Table;

    void save(const StoredAttachment& attachment);
    void remove(qint64 message);
    std::optional<StoredAttachment> find(qint64 message);
    StoredAttachments withFile(const protocol::FileId& file);
    /// Whether the copy of a message other than this one goes by that id.
    bool isIdTaken(const protocol::FileId& file, qint64 message);
    /// The rows of the messages that have one, ascending. A negative `limit` is none.
    std::vector<qint64> rowsAfter(qint64 message, int limit = -1);
    /// Those whose message's row has been removed.
    StoredAttachments orphans();

    void addChore(const FileChore& chore);
    std::vector<FileChore> choresOf(FileChore::Kind kind);
    /// Those that the server has yet to answer, in order.
    std::vector<FileChore> requestsAfter(qint64 id, int limit);
    void removeChore(qint64 id);
    /// Keeps it, in case the server is restored to an earlier day.
    void markAnswered(qint64 id, Day today);
    void removeAnsweredBefore(Day day);
    void markAllUnanswered();

private:
    Tag tagOf(const protocol::FileId& file) const;
    StoredAttachments readAll(sql::Rows rows);
    std::vector<FileChore> readChores(sql::Rows rows);
};

} // namespace sotto::store
