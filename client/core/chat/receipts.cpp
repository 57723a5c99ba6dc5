#include "client/core/chat/receipts.h"

#include "client/core/model/limits.h"
#include "client/core/timeline/entries.h"
#include "client/core/timeline/threads.h"

#include <map>

namespace sotto::core {

Receipts::Receipts(const Context& context, Outbox& outbox, Timeline& timeline, PersonaExchange& personas,
                   GroupLogs& logs, Changes& changes)
    : m_context(context), m_outbox(outbox), m_timeline(timeline), m_personas(personas), m_logs(logs),
      m_changes(changes) {
    timeline.onDecision(std::bind_front(&Receipts::confirmHeld, this));
}

void Verdicts::add(const e2ee::MessageId& id, Verdict verdict) {
    if (verdict == Verdict::Stored)
        stored.push_back(id);
    else if (verdict == Verdict::Kept)
        kept.push_back(id);
    else if (verdict == Verdict::Refused)
        refused.push_back(id);
}

void Receipts::confirm(Tx tx, store::PeerId author, Verdicts verdicts) {
    if (verdicts.stored.empty() && verdicts.kept.empty() && verdicts.refused.empty())
        return;
    e2ee::ReceiptBody receipt{std::move(verdicts.stored), !m_personas.privacy(tx).deliveryReceipts};
    if (!verdicts.kept.empty())
        receipt.kept = std::move(verdicts.kept);
    if (!verdicts.refused.empty())
        receipt.refused = std::move(verdicts.refused);
    m_outbox.send(tx, tx.peers().get(author), std::move(receipt), {store::Keeping::OnRecord});
}

void Receipts::confirmHeld(Tx tx, const std::vector<e2ee::MessageRef>& messages, bool areShown) {
    std::map<protocol::AccountId, std::vector<e2ee::MessageId>> byAuthor;
    for (const e2ee::MessageRef& message : messages)
        byAuthor[message.author].push_back(message.id);
    for (const auto& [account, ids] : byAuthor) {
        const auto author = tx.peers().find(account);
        if (!author || author->blocked || author->gone || author->standing == store::Standing::Retired)
            continue;
        Verdicts verdicts;
        for (std::size_t done = 1; done <= ids.size(); ++done) {
            verdicts.add(ids[done - 1], areShown ? Verdict::Stored : Verdict::Refused);
            if (done % MaxBatch == 0 || done == ids.size())
                confirm(tx, author->id, std::exchange(verdicts, {}));
        }
    }
}

qint64 Receipts::take(Tx tx, const Incoming& incoming, const e2ee::ReceiptBody& receipt) {
    tx.reminders().remove(incoming.sender());
    const std::vector<e2ee::MessageId> none;
    qint64 newest = 0;
    for (const auto& [verdict, ids] :
         {std::pair(Verdict::Stored, &receipt.delivered),
          std::pair(Verdict::Kept, receipt.kept ? &*receipt.kept : &none),
          std::pair(Verdict::Refused, receipt.refused ? &*receipt.refused : &none)}) {
        for (const e2ee::MessageId& id : *ids)
            newest = std::max(newest, takeVerdict(tx, incoming, id, verdict, receipt.silent));
    }
    return newest;
}

/// Others can learn a message's id, as from a quote.
bool Receipts::isReader(Tx tx, const store::Peer& peer, const store::StoredMessage& row) {
    const QString name = tx.conversations().get(row.conversation).name;
    if (!isGroupId(name))
        return name == peer.name && row.lamport > peer.lamportBase;
    auto group = GroupView::named(tx, name);
    const auto message = e2ee::Message::fromJson(row.json);
    if (!group || group->room || !message || !message->group)
        return false;
    if (!tx.deliveries().of(row.tag, peer.id).empty() ||
        toEntry(tx, m_context, row, name).failedFor.contains(peer.name))
        return true;
    group->narrowTo(message->group->stamp);
    return group->seatOf(peer.account) != nullptr;
}

bool Receipts::isFormerReader(Tx tx, const store::Peer& peer, const store::StoredMessage& row) {
    const auto group = GroupView::named(tx, tx.conversations().get(row.conversation).name);
    // They may have been added again since, or the user may be out and not know.
    return group && !group->room &&
           (group->seatOf(peer.account) == nullptr || !Readers::of(tx, row).names.contains(peer.name)) &&
           m_logs.of(tx, *group)->hasNamed(peer.account);
}

qint64 Receipts::takeVerdict(Tx tx, const Incoming& incoming, const e2ee::MessageId& id, Verdict verdict,
                             bool silent) {
    store::MessageStore messages = tx.messages();
    store::DeliveryStore deliveries = tx.deliveries();
    const store::Tag tag = messages.tagOf(m_context.account.address.account, id);
    const auto delivery = deliveries.markConfirmed(incoming.sender(), tag, m_context.today());
    // Without a delivery, another of the user's devices wrote it, or this one had given up.
    const bool wasOnStandby = !delivery && deliveries.markStandbyHeard(tag, incoming.author.id);
    // A linked device may be unlinked before its siblings have the message.
    if (!delivery && (verdict == Verdict::Refused || incoming.device == incoming.author.devices.primary))
        deliveries.removeStandby(tag, incoming.author.id);
    const auto row = incoming.isOwn() ? std::nullopt : messages.find(tag);

    if (verdict == Verdict::Refused && delivery) {
        m_outbox.giveUp(tx, *delivery);
    } else if (verdict == Verdict::Refused && row && wasOnStandby) {
        m_outbox.markFailed(tx, *row, incoming.author);
    } else if (verdict == Verdict::Refused && row && isFormerReader(tx, incoming.author, *row)) {
        // They held it while they were invited, and the record of that went when they were removed.
        m_timeline.setFailedFor(tx, *row, incoming.author, true);
    } else if (verdict == Verdict::Stored && row &&
               (delivery || wasOnStandby || isReader(tx, incoming.author, *row))) {
        if (row->amended)
            m_timeline.setFailedFor(tx, *row, incoming.author, false);
        if (!silent)
            m_timeline.noteReader(tx, *row, incoming.author.name, false);
        else
            m_outbox.settle(tx, {.tag = tag, .message = row->row});
    } else if (delivery) {
        m_outbox.settle(tx, *delivery);
    }
    return delivery ? delivery->envelope : 0;
}

void Receipts::markRead(Tx tx, const store::Conversation& conversation, const store::Scope& scope,
                        qint64 upToLamport) {
    store::MessageStore messages = tx.messages();
    for (store::StoredMessages rows; !(rows = messages.unread(scope, upToLamport, MaxBatch)).empty();)
        markRead(tx, conversation, rows);
}

void Receipts::markSeen(Tx tx, const store::Conversation& conversation, const QList<qint64>& rows) {
    for (qsizetype first = 0; first < rows.size(); first += MaxBatch) {
        store::StoredMessages unread;
        for (const qint64 row : rows.mid(first, MaxBatch)) {
            auto stored = tx.messages().findVisible(row);
            if (stored && stored->unread && stored->conversation == conversation.id)
                unread.push_back(std::move(*stored));
        }
        if (!unread.empty())
            markRead(tx, conversation, unread);
    }
}

void Receipts::markRead(Tx tx, const store::Conversation& conversation, const store::StoredMessages& rows) {
    QSet<QString> threads;
    for (const store::StoredMessage& row : rows) {
        tx.messages().markRead(row.row, m_context.clock.now());
        threads.insert(threadOf(row));
    }
    threads.remove({});
    for (const QString& root : std::as_const(threads))
        m_timeline.refreshThread(tx, conversation, root);
    announceRead(tx, conversation, rows);
    m_changes.noteChat(tx, conversation.name);
}

bool Receipts::mayTellAuthors(Tx tx, const store::Conversation& conversation) {
    if (!m_personas.privacy(tx).readReceipts)
        return false;
    if (isGroupId(conversation.name)) {
        const auto group = GroupView::named(tx, conversation.name);
        return group && group->membership == Membership::Member && !group->room;
    }
    const auto peer = peerNamed(tx, m_context, conversation.name);
    return peer && peer->relation == store::Relation::Accepted;
}

void Receipts::announceRead(Tx tx, const store::Conversation& conversation,
                            const store::StoredMessages& rows) {
    e2ee::ReadBody all;
    std::map<protocol::AccountId, e2ee::ReadBody> byAuthor;
    for (const store::StoredMessage& row : rows) {
        // Another device may have the message that a gap row stands for, and the user has not seen that.
        if (isPlaceholder(row))
            continue;
        const e2ee::MessageRef reference{row.author, store::soundValue(e2ee::MessageId::from(row.id))};
        all.messages.push_back(reference);
        if (row.origin == store::Origin::Received)
            byAuthor[row.author].messages.push_back(reference);
    }
    m_outbox.send(tx, m_context.self(tx), std::move(all));
    if (!mayTellAuthors(tx, conversation))
        return;
    for (auto& [account, read] : byAuthor) {
        const auto author = tx.peers().find(account);
        if (author && author->standing == store::Standing::Pinned && !author->blocked && !author->gone)
            m_outbox.send(tx, *author, std::move(read));
    }
}

void Receipts::take(Tx tx, const Incoming& incoming, const e2ee::ReadBody& read) {
    store::MessageStore messages = tx.messages();
    const bool mayComeLater = incoming.isOwn() || (incoming.author.relation == store::Relation::Accepted &&
                                                   m_context.self(tx).devices.devices.size() > 1);
    for (const e2ee::MessageRef& reference : read.messages) {
        if (!incoming.isOwn() && reference.author != m_context.account.address.account)
            continue;
        const auto row = messages.find(messages.tagOf(reference.author, reference.id));
        if (row && !incoming.isOwn()) {
            if (isReader(tx, incoming.author, *row))
                m_timeline.noteReader(tx, *row, incoming.author.name, true);
        } else if (row && row->unread) {
            messages.markRead(row->row, m_context.clock.now());
            m_timeline.refresh(tx, row->row);
        } else if (!row && mayComeLater) {
            const auto kind =
                incoming.isOwn() ? store::AmendmentKind::ReadByUser : store::AmendmentKind::ReadByRecipient;
            tx.amendments().save({.targetAuthor = reference.author,
                                  .targetId = reference.id.toByteArray(),
                                  .kind = kind,
                                  .actor = incoming.author.account},
                                 m_context.today());
        }
    }
}

} // namespace sotto::core
