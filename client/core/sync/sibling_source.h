#pragma once

#include "client/core/chat/group_briefing.h"
#include "client/core/chat/persona_exchange.h"
#include "client/core/sync/device_names.h"

namespace sotto::core {

/// The user's other devices are this one's siblings. This asks them for what it may lack, and gives them what
/// they lack; SiblingCopies takes that in.
class SiblingSource {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::DeliveryStore,
                                  store::MessageStore, store::PeerStore>;

    SiblingSource(const Context& context, Outbox& outbox, PersonaExchange& personas, GroupBriefing& briefing,
                  DeviceNames& names);

    /// Asks each sibling for all that it has and this device lacks.
    void askForAll(Tx tx);
    /// The same for one conversation, which this device may lack.
    void askAbout(Tx tx, const QString& conversation);
    /// The same for the rows at one lamport, where a gap row has just been added.
    void askAbout(Tx tx, const store::Conversation& conversation, qint64 lamport);
    /// The same of one sibling, for all rows of a group.
    void askAbout(Tx tx, const store::PeerDevice& sibling, const GroupView& group);
    /// Tells each sibling of someone whom it can no longer look up.
    void introduce(Tx tx, const store::Peer& peer);
    /// For a sibling's message that has had to wait. Its writer may have been put back, and have asked
    /// meanwhile.
    void offerBack(Tx tx, const Incoming& incoming);
    /// The row's conversation, if an edit or a deletion of it is here and the row has yet to come.
    std::optional<store::Conversation> holdsAmendmentsFor(Tx tx, const e2ee::RowCopyBody& copy);

    void answer(Tx tx, protocol::DeviceId sibling, const e2ee::CatchUpBody& question);
    void answer(Tx tx, protocol::DeviceId sibling, const e2ee::InventoryBody& inventory);

    /// Passes on what `incoming` has changed here to the siblings that its author did not know of, or may not
    /// have reached before being removed.
    void forward(Tx tx, const Incoming& incoming);

private:
    std::vector<store::PeerDevice> siblings(Tx tx);
    void forward(Tx tx, const Incoming& incoming, const store::PeerDevice& to);
    /// The conversation that a message from someone, or from a sibling, belongs to.
    std::optional<store::Conversation> conversationOf(Tx tx, const Incoming& incoming);
    /// Visits, in order and page by page, the rows with a lamport above `after` and up to `last`.
    void forEachPage(Tx tx, qint64 conversation, qint64 after, qint64 last,
                     const std::function<void(const store::StoredMessages&)>& visit);
    QByteArray fingerprintOf(Tx tx, const store::StoredMessage& row);

    /// Fills in the fingerprints of its range, in as many parts as that takes.
    void sendInventory(Tx tx, const std::vector<store::PeerDevice>& to, qint64 conversation,
                       e2ee::InventoryBody inventory);
    void copyContact(Tx tx, const store::PeerDevice& to, const store::Peer& peer, bool withCard);
    void copyGroup(Tx tx, const store::PeerDevice& to, const GroupView& group);
    void copyRow(Tx tx, const store::PeerDevice& to, const QString& conversation,
                 const store::StoredMessage& row);
    void copyAmendment(Tx tx, const store::PeerDevice& to, const QString& conversation,
                       const store::StoredAmendment& amendment);

    const Context& m_context;
    Outbox& m_outbox;
    PersonaExchange& m_personas;
    GroupBriefing& m_briefing;
    DeviceNames& m_names;
};

} // namespace sotto::core
