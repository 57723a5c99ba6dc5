#pragma once

#include "client/core/chat/cards.h"
#include "client/core/groups/group_sync.h"
#include "client/core/sync/device_names.h"

namespace sotto::core {

/// The user's other devices are this one's siblings. This asks them for what it may lack, and gives them what
/// they lack; SiblingCopies takes that in. Every function runs inside a transaction.
class SiblingSource {
public:
    SiblingSource(const Context& context, Outbox& outbox, Cards& cards, GroupSync& groups,
                  DeviceNames& names);

    /// Asks each sibling for all that it has and this device lacks.
    void askForAll();
    /// The same for the rows at one lamport, where a gap row has just been added.
    void askAbout(const store::Conversation& conversation, qint64 lamport);

    void answer(protocol::DeviceId sibling, const e2ee::CatchUpBody& question);
    void answer(protocol::DeviceId sibling, const e2ee::InventoryBody& inventory);

    /// Passes on what `incoming` has changed here to the siblings that its author did not know of.
    void forward(const Incoming& incoming);

private:
    std::vector<store::PeerDevice> siblings();
    void forward(const Incoming& incoming, const store::PeerDevice& to);
    /// The conversation that a message from someone, or from a sibling, belongs to.
    std::optional<store::Conversation> conversationOf(const Incoming& incoming);
    /// Visits, in order and page by page, the rows with a lamport above `after` and up to `last`.
    void forEachPage(qint64 conversation, qint64 after, qint64 last,
                     const std::function<void(const store::StoredMessages&)>& visit);
    QByteArray fingerprintOf(const store::StoredMessage& row);

    void sendInventory(const store::Conversation& conversation, qint64 after, qint64 last);
    void copyContact(const store::PeerDevice& to, const store::Peer& peer, bool withCard);
    void copyGroup(const store::PeerDevice& to, const GroupView& group);
    void copyRow(const store::PeerDevice& to, const QString& conversation, const store::StoredMessage& row);
    void copyAmendment(const store::PeerDevice& to, const QString& conversation,
                       const store::StoredAmendment& amendment);

    const Context& m_context;
    Outbox& m_outbox;
    Cards& m_cards;
    GroupSync& m_groups;
    DeviceNames& m_names;
};

} // namespace sotto::core
