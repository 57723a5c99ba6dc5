#pragma once

#include "client/core/chat/amendments.h"
#include "client/core/model/call_signal.h"
#include "client/core/timeline/room_logs.h"

namespace sotto::core {

/// Turns a room's authentic entries into rows and amendments. Each may come any number of times.
class RoomRows {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::MessageStore,
                                  store::RoomStore>;
    using CallHook = std::function<void(store::Transaction<>, CallSignal)>;
    /// An entry has just come from the server, or has waited here for its key or its author's right.
    enum class Source : std::uint8_t { Served, Held };

    RoomRows(const Context& context, RoomLogs& logs, Timeline& timeline, Amendments& amendments,
             CallHook noteCall)
        : m_context(context), m_logs(logs), m_timeline(timeline), m_amendments(amendments),
          m_noteCall(std::move(noteCall)) {}

    /// The message with which that entry's body is erased, if any.
    static std::optional<store::Tag> subjectOf(Tx tx, const RoomEntry& entry);

    /// Returns false if it needs a key that is not here.
    bool show(Tx tx, Room& room, const RoomEntry& entry, Source source);
    /// For an entry that is withheld, or that nobody has signed.
    void addGap(Tx tx, const Room& room, const protocol::EntryId& entry, qint64 lamport, bool isNews);
    void removeGap(Tx tx, const protocol::EntryId& entry);

private:
    void showPost(Tx tx, Room& room, const RoomEntry& entry, Source source);
    /// Only a deletion or a timer explains an edit without its body.
    void showMissingEdit(Tx tx, const Room& room, const RoomEntry& edit);
    void showSignal(Tx tx, Room& room, const RoomEntry& entry);
    void erase(Tx tx, Room& room, const RoomEntry& entry);
    /// Adds the row of a post whose body is gone: a deleted one if its deletion is here, and otherwise a gap.
    void addErased(Tx tx, const Room& room, store::StoredMessage row, WallTime time);
    void showChange(Tx tx, Room& room, const RoomEntry& change);
    std::optional<Entry> noticeOf(Tx tx, Room& room, const RoomEntry& change);
    store::StoredMessage rowOf(const Room& room, const store::Peer& author, const RoomEntry& entry) const;
    bool isOwn(const RoomEntry& entry) const {
        return entry.author.account == m_context.account.address.account;
    }

    const Context& m_context;
    RoomLogs& m_logs;
    Timeline& m_timeline;
    Amendments& m_amendments;
    CallHook m_noteCall;
};

bool isNewsIn(const Room& room, const RoomEntry& entry);

} // namespace sotto::core
