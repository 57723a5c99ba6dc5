#pragma once

#include "client/core/rooms/room_key_exchange.h"

namespace sotto::core {

/// Verifies and stores the pages of a room's log, and keeps the room's view in line with its changes.
class RoomReader {
public:
    using Tx = store::Transaction<store::ConversationStore, store::PeerStore, store::RoomStore>;

    RoomReader(const Context& context, RoomLogs& logs, RoomRows& rows, RoomKeyExchange& keys,
               Changes& changes);

    /// Whether all who signed that page are known without its `signers`.
    bool knowsSignersOf(Tx tx, const Room& room, const protocol::RoomPage& page);
    /// A page from the cursor on, which has `reached` that place. Returns whether it held a new change.
    bool takeNewer(Tx tx, Room& room, protocol::RoomPage page, qint64 reached, const QByteArray& mark);
    /// A page of changes that is read again. Returns the same.
    bool takeChanges(Tx tx, Room& room, protocol::RoomPage page);
    /// A page of history.
    void takeOlder(Tx tx, Room& room, protocol::RoomPage page);

    /// Works its view out anew, and saves it. A member who has not begun to read goes back to where they came
    /// in.
    void review(Tx tx, Room& room);
    /// Begins to show the history of a room that the user is not in.
    void visit(Tx tx, Room& room);
    /// The server has lost the entry at the cursor. Goes back by at least `places`, and marks all beyond as
    /// lost.
    void rewind(Tx tx, Room& room, qint64 places);

private:
    /// Leaves only what is authentic and of this room.
    void verify(Tx tx, Room& room, protocol::RoomPage& page, bool isShown);
    bool storeChanges(Tx tx, Room& room, const protocol::RoomEntries& entries);
    void storeAndShow(Tx tx, Room& room, const protocol::RoomEntries& entries);
    void showOrHold(Tx tx, Room& room, const RoomEntry& entry, RoomRows::Source source);
    void keep(Tx tx, Room& room, const RoomEntry& entry, bool mayFillGap);
    void noteNames(Tx tx, Room& room, const protocol::RoomEntries& entries);
    void showMissing(Tx tx, Room& room);
    std::optional<Membership> membershipIn(Tx tx, Room& room);
    void followRoster(Tx tx, Room& room);

    const Context& m_context;
    RoomLogs& m_logs;
    RoomRows& m_rows;
    RoomKeyExchange& m_keys;
    Changes& m_changes;
    protocol::RoomSigners m_signers;
};

} // namespace sotto::core
