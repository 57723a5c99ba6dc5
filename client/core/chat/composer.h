#pragma once

#include "client/core/chat/persona_exchange.h"
#include "client/core/outbound/room_drafts.h"
#include "client/core/timeline/audience.h"
#include "client/core/timeline/timeline.h"

namespace sotto::core {

/// Writes to a conversation: to every device of the other person or of each member, and to the user's own
/// other devices; or to a room's log. `to` is a user name as typed, a group's id or a thread's name.
class Composer {
public:
    using Tx = store::Transaction<store::DeliveryStore, store::OutdatedStore>;

    Composer(const Context& context, Timeline& timeline, Outbox& outbox, PersonaExchange& personas,
             RoomDrafts& rooms);

    /// Who reads that conversation, if the user may write there.
    Result<Audience> audience(Tx tx, const QString& to);
    /// The same, for what cannot wait: it fails with CatchingUp while a group's members are in doubt.
    Result<Audience> presentAudience(Tx tx, const QString& to);
    /// The same, for a row.
    Result<Audience> audienceOfPosts(Tx tx, const QString& to);
    Result<> check(Tx tx, const QString& to);
    Result<Entry> post(Tx tx, const QString& to, e2ee::MessageBody body, bool isForwarded = false);

    /// A message for that audience, neither stored nor sent.
    e2ee::Message compose(Tx tx, const Audience& audience, e2ee::MessageBody body) const;
    /// Adds a row for each, and sends them.
    QList<Entry> post(Tx tx, const Audience& audience, std::vector<e2ee::Message> messages);
    /// Sends a message that is no row.
    void signal(Tx tx, const Audience& audience, const e2ee::Message& message, const Handling& handling);
    /// The same, to one device of the audience.
    void signal(Tx tx, const Audience& audience, const store::PeerDevice& to, const e2ee::Message& message,
                const Handling& handling);

    static store::Delivery addressed(const Audience& audience, store::Delivery parcel);

private:
    /// Leaves them to CatchUp, and returns true, if their recipients are in doubt.
    bool defer(Tx tx, const Audience& audience, const store::Deliveries& parcels);

    const Context& m_context;
    Timeline& m_timeline;
    Outbox& m_outbox;
    PersonaExchange& m_personas;
    RoomDrafts& m_rooms;
};

} // namespace sotto::core
