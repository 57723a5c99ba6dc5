#pragma once

#include "client/core/chat/cards.h"

namespace sotto::core {

/// Tells authors, and the user's other devices, what has been stored and read here, and takes in the same
/// from them. Every function runs inside a transaction.
class Receipts {
public:
    Receipts(const Context& context, Outbox& outbox, Timeline& timeline, Cards& cards, Changes& changes);

    void confirm(store::PeerId author, std::vector<e2ee::MessageId> stored);
    /// Returns the newest delivery that it confirms, or 0.
    qint64 take(const Incoming& incoming, const e2ee::ReceiptBody& receipt);

    void markRead(const store::Conversation& conversation, qint64 upToLamport);
    void markSeen(const store::Conversation& conversation, const QList<qint64>& rows);
    void take(const Incoming& incoming, const e2ee::ReadBody& read);

private:
    void markRead(const store::Conversation& conversation, const store::StoredMessages& rows);
    void announceRead(const store::Conversation& conversation, const store::StoredMessages& rows);
    bool mayTellAuthors(const store::Conversation& conversation);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Cards& m_cards;
    Changes& m_changes;
};

} // namespace sotto::core
