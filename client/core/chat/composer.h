#pragma once

#include "client/core/chat/audience.h"
#include "client/core/chat/cards.h"
#include "client/core/chat/timeline.h"

namespace sotto::core {

/// Writes to a conversation: to every device of the other person or of each member, and to the user's own
/// other devices. Every function runs inside a transaction. `to` is a user name as typed, or a group's id.
class Composer {
public:
    Composer(const Context& context, Timeline& timeline, Outbox& outbox, Cards& cards);

    /// Who reads that conversation, if the user may write there.
    Result<Audience> audience(const QString& to);
    /// The same, for what cannot wait: it fails with CatchingUp while a group's members are in doubt.
    Result<Audience> presentAudience(const QString& to);
    Result<> check(const QString& to);
    Result<Entry> post(const QString& to, e2ee::MessageBody body);

    /// A message for that audience, neither stored nor sent.
    e2ee::Message compose(const Audience& audience, e2ee::MessageBody body) const;
    /// Adds a row for each, and sends them.
    QList<Entry> post(const Audience& audience, std::vector<e2ee::Message> messages);
    /// Sends a message that is no row.
    void signal(const Audience& audience, const e2ee::Message& message, const Handling& handling);
    /// The same, to one device of the audience.
    void signal(const Audience& audience, const store::PeerDevice& to, const e2ee::Message& message,
                const Handling& handling);

    static store::Delivery addressed(const Audience& audience, store::Delivery parcel);

private:
    /// Leaves them to CatchUp, and returns true, if their recipients are in doubt.
    bool defer(const Audience& audience, const store::Deliveries& parcels);

    const Context& m_context;
    Timeline& m_timeline;
    Outbox& m_outbox;
    Cards& m_cards;
};

} // namespace sotto::core
