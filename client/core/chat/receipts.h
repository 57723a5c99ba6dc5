#pragma once

#include "client/core/chat/persona_exchange.h"
#include "client/core/timeline/group_logs.h"

namespace sotto::core {

/// What a message's author is told about it.
enum class Verdict : std::uint8_t {
    /// Nothing. Once a later one is confirmed, it comes again.
    None,
    Stored,
    /// It need not come again, and is not shown: not yet, or no longer.
    Kept,
    Refused,
};

/// For one receipt, and so at most MaxBatch.
struct Verdicts {
    std::vector<e2ee::MessageId> stored;
    std::vector<e2ee::MessageId> kept;
    std::vector<e2ee::MessageId> refused;

    void add(const e2ee::MessageId& id, Verdict verdict);
};

/// Tells authors, and the user's other devices, what has been stored and read here, and takes in the same
/// from them.
class Receipts {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::DeliveryStore,
                                  store::MessageStore, store::PeerStore, store::ReminderStore>;

    Receipts(const Context& context, Outbox& outbox, Timeline& timeline, PersonaExchange& personas,
             GroupLogs& logs, Changes& changes);

    void confirm(Tx tx, store::PeerId author, Verdicts verdicts);
    /// Returns the newest envelope that it answers, or 0.
    qint64 take(Tx tx, const Incoming& incoming, const e2ee::ReceiptBody& receipt);

    void markRead(Tx tx, const store::Conversation& conversation, const store::Scope& scope,
                  qint64 upToLamport);
    void markSeen(Tx tx, const store::Conversation& conversation, const QList<qint64>& rows);
    void take(Tx tx, const Incoming& incoming, const e2ee::ReadBody& read);

private:
    /// Their authors have heard only that they were kept.
    void confirmHeld(Tx tx, const std::vector<e2ee::MessageRef>& messages, bool areShown);
    bool isReader(Tx tx, const store::Peer& peer, const store::StoredMessage& row);
    bool isFormerReader(Tx tx, const store::Peer& peer, const store::StoredMessage& row);
    qint64 takeVerdict(Tx tx, const Incoming& incoming, const e2ee::MessageId& id, Verdict verdict,
                       bool silent);
    void markRead(Tx tx, const store::Conversation& conversation, const store::StoredMessages& rows);
    void announceRead(Tx tx, const store::Conversation& conversation, const store::StoredMessages& rows);
    bool mayTellAuthors(Tx tx, const store::Conversation& conversation);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    PersonaExchange& m_personas;
    GroupLogs& m_logs;
    Changes& m_changes;
};

} // namespace sotto::core
