#pragma once

#include "common/protocol/room_entry.h"
#include "common/sql/database.h"

namespace sotto::server {

struct StoredRoom {
    protocol::RoomId id;
    protocol::AccountId owner;
    std::uint8_t flags = 0;
    /// Places count from 1.
    qint64 last = 0;
    qint64 lastChange = 0;
    /// The highest of its entries, and when the last one was stored.
    qint64 lamport = 0;
    WallTime storedAt{};
};

/// Stored by number.
enum class RoomRole : std::uint8_t { Out, Member, Admin };

struct RoomSeat {
    RoomRole role = RoomRole::Out;
    /// For someone who is out, the place of the entry that says so. Zero if they never were in.
    qint64 until = 0;
};

struct RoomTotals {
    qint64 rooms = 0;
    qint64 entries = 0;
    qint64 bytes = 0;
};

/// The rooms' logs, and who is in each. Members decide that by the signed entries; this is only who gets
/// them.
class RoomTable {
public:
    explicit RoomTable(sql::Database& database) : m_database(database) {}

    std::optional<StoredRoom> find(const protocol::RoomId& id);
    void save(const StoredRoom& room);
    /// Those that the account is or was in and, `withOpen`, the open ones. In order of id.
    std::vector<StoredRoom> list(const protocol::AccountId& account, bool withOpen,
                                 const protocol::RoomId& after, qint64 most);

    RoomSeat seat(const protocol::RoomId& room, const protocol::AccountId& account);
    qint64 memberCount(const protocol::RoomId& room);
    /// `since` orders the members.
    void admit(const protocol::RoomId& room, const protocol::AccountId& account, RoomRole role, qint64 since);
    void setSeat(const protocol::RoomId& room, const protocol::AccountId& account, const RoomSeat& seat);
    /// The longest-standing admin, or else member.
    std::optional<protocol::AccountId> mostSenior(const protocol::RoomId& room);
    /// Members of that account's rooms who have been removed from the server.
    QMultiHash<protocol::RoomId, protocol::AccountId> removedFellowsOf(const protocol::AccountId& account);

    bool holds(const protocol::EntryId& id);
    bool holdsChange(const protocol::RoomId& room, const protocol::EntryId& id);
    /// `subject` is a key's id, or stands for a post and its edits.
    bool holds(const protocol::RoomId& room, const crypto::Digest& subject, protocol::RoomEntry::Kind kind);
    void add(const protocol::RoomEntry& entry, const crypto::Digest& subject, WallTime expiresAt);
    /// Replaces what damage has made of an entry that is here.
    void mend(const protocol::RoomEntry& entry, const QByteArray& deviceList);
    /// These two give back the room that the bodies took, and return whether there were any.
    bool eraseBodies(const crypto::Digest& subject);
    bool eraseExpired(WallTime now);
    /// Returns what that has added.
    qint64 addSigner(const crypto::Digest& hash, const protocol::RoomPage::Signer& signer);

    /// Empty if there is no such entry.
    QByteArray markAt(const protocol::RoomId& room, qint64 place);
    /// Whole batches from beyond `after` up to `last`. False if it stopped before that.
    bool readAfter(const protocol::RoomId& room, qint64 after, qint64 last, bool changesOnly, WallTime now,
                   protocol::RoomPage& page);
    /// About `count` entries below that place, in whole batches.
    void readBefore(const protocol::RoomId& room, qint64 before, qint64 count, WallTime now,
                    protocol::RoomPage& page);

    qint64 usage(const protocol::AccountId& account);
    void charge(const protocol::AccountId& account, qint64 bytes);
    RoomTotals totals();

private:
    /// Returns how much it adds to the page.
    qsizetype take(const sql::Rows& row, WallTime now, protocol::RoomPage& page,
                   QSet<crypto::Digest>& signers);
    bool refund(sql::Rows&& authorsAndBytes);

    sql::Database& m_database;
};

} // namespace sotto::server
