#pragma once

#include "client/core/outbound/outbox.h"
#include "client/core/outbound/room_drafts.h"
#include "client/core/rooms/room_rows.h"

namespace sotto::core {

/// Gets the keys of rooms, and of the team, to those who may have them, and opens what has waited for one.
class RoomKeyExchange {
public:
    using Tx =
        store::Transaction<store::ConversationStore, store::PeerStore, store::RoomStore, store::SettingStore>;
    /// Brings the view of a room that has gained a key up to date, and saves it.
    using Review = std::function<void(store::Transaction<>, Room&)>;

    RoomKeyExchange(const Context& context, RoomLogs& logs, RoomRows& rows, RoomDrafts& drafts,
                    Outbox& outbox)
        : m_context(context), m_logs(logs), m_rows(rows), m_drafts(drafts), m_outbox(outbox) {}

    void onGain(Review review) { m_review = std::move(review); }
    /// A member lacks this change, which the server is to be given again.
    using Demand = std::function<void(const RoomId&, const protocol::EntryId&)>;
    void onDemand(Demand demand) { m_demand = std::move(demand); }

    /// Takes the keys that `changes`, which are new in its log, lead to.
    void unwrap(Tx tx, Room& room, const protocol::RoomEntries& changes);
    /// Sends what one of this device's own changes has made due.
    void distribute(Tx tx, Room& room, const RoomEntry& change);
    /// Asks for a key that the log names and that has not come.
    /// Unless the key `isOverdue`, at most hourly.
    void askIfLacking(Tx tx, Room& room, bool isOverdue);
    /// Asks those who changed the room last for the changes that the server has not given.
    void askForChanges(Tx tx, Room& room);

    // These return false if the room's log has yet to bear the message out.
    bool take(Tx tx, const e2ee::RoomKeysBody& body);
    bool answer(Tx tx, const Incoming& incoming, const e2ee::RoomKeyQuestionBody& question);

    /// Gives the team's keys to someone who has become a colleague without a link.
    void welcome(Tx tx, const protocol::AccountId& colleague);
    /// Lets every colleague wrap the team's key for whoever holds that secret.
    void publishInvite(Tx tx, const protocol::InviteToken& secret);

private:
    bool mayAskNow(Tx tx, Room& room);
    void gain(Tx tx, Room& room, e2ee::RoomKeys::Ids added);
    void send(Tx tx, Room& room, const std::vector<protocol::AccountId>& to, const SecretBytes& keys);

    const Context& m_context;
    RoomLogs& m_logs;
    RoomRows& m_rows;
    RoomDrafts& m_drafts;
    Outbox& m_outbox;
    Review m_review;
    Demand m_demand;
};

/// The newest change whose key is not here.
const RoomEntry* firstLackingKey(const Room& room);

} // namespace sotto::core
