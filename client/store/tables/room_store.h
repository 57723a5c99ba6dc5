#pragma once

#include "client/store/tables/table.h"

namespace sotto::store {

/// What a device keeps of a room beside its rows.
struct RoomRecord {
    enum class Kind : std::uint8_t {
        /// An entry as the server has it, for putting back: one that is no change, and one that is.
        Content,
        Change,
        /// An entry that another names, and that has not come.
        Wanted,
        Signer,
        /// What the user has written, and the server has yet to take. Lower places go first.
        Draft,
    };

    qint64 row = 0;
    Tag tag;
    qint64 conversation = 0;
    Kind kind = Kind::Content;
    /// Of an entry: negative while the server may have lost it, and zero if it is not known.
    qint64 place = 0;
    /// The message with which its body, or all of a draft, is erased.
    std::optional<Tag> subject;
    QByteArray value;
    QByteArray body;
};

using RoomRecords = std::vector<RoomRecord>;

/// Functions that take a limit return a page.
class RoomStore : public Table {
public:
    using Table::Table;

    Tag tagOf(qint64 conversation, RoomRecord::Kind kind, ByteView id) const;
    bool has(const Tag& tag);
    std::optional<RoomRecord> find(const Tag& tag);
    /// False, and nothing is stored, if one has that tag.
    bool add(const RoomRecord& record, Day today);
    /// Replaces one with that tag.
    void save(const RoomRecord& record, Day today);
    /// False if it is not here.
    bool setPlace(const Tag& tag, qint64 place);
    bool remove(const Tag& tag);

    /// In the order in which they came.
    RoomRecords all(qint64 conversation, RoomRecord::Kind kind);
    /// By place, from this one on.
    RoomRecords from(qint64 conversation, RoomRecord::Kind kind, qint64 place, int limit);
    /// The entry with the highest place up to this one.
    std::optional<RoomRecord> entryUpTo(qint64 conversation, qint64 place);

    /// Marks the entries beyond that place as lost to the server.
    void displace(qint64 conversation, qint64 place);
    /// In the order that they had.
    RoomRecords displaced(qint64 conversation, int limit);

    /// An entry waits for a key.
    void lock(const Tag& tag, ByteView key);
    /// They wait no longer. Changes come first.
    RoomRecords unlock(ByteView key, int limit);

    void eraseAbout(const Tag& message);
    /// Returns the highest place among them, or 0.
    qint64 removeContentBefore(qint64 conversation, Day day);

private:
    bool insert(const char* statement, const RoomRecord& record, Day today);
    RoomRecords readAll(sql::Rows rows, qsizetype mostBytes = PageBytes);
};

} // namespace sotto::store
