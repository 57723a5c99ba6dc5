#include "client/core/chat/forgetting.h"

#include "client/core/model/limits.h"
#include "client/core/timeline/entries.h"
#include "client/core/timeline/room_logs.h"

namespace sotto::core {
namespace {

using store::StoredMessage;

bool isStillSending(const StoredMessage& row) {
    return row.origin == store::Origin::Sent && row.progress == store::Progress::Sending;
}

/// Each device makes its own, so no id names one on all of them.
bool isLocalNotice(const StoredMessage& row) {
    return row.authorName.isEmpty() ||
           (row.origin != store::Origin::Sent && row.origin != store::Origin::Received &&
            row.origin != store::Origin::LostNotice);
}

e2ee::MessageRef referenceTo(const StoredMessage& row) {
    return {row.author, e2ee::MessageId::from(row.id).value_or(e2ee::MessageId())};
}

} // namespace

Result<> Forgetting::forget(Tx tx, const QList<qint64>& rows) {
    for (qsizetype first = 0; first < rows.size(); first += MaxBatch) {
        e2ee::ForgetBody body;
        for (const qint64 id : rows.mid(first, MaxBatch)) {
            const auto row = tx.messages().findVisible(id);
            if (!row || isStillSending(*row))
                return row ? ErrorCode::StillSending : ErrorCode::UnknownMessage;
            body.messages.push_back(referenceTo(*row));
        }
        forget(tx, body);
    }
    return {};
}

void Forgetting::forget(Tx tx, const e2ee::ForgetBody& body) {
    take(tx, body);
    if (!body.messages.empty())
        m_outbox.send(tx, m_context.self(tx), body);
}

void Forgetting::clear(Tx tx, const store::Conversation& conversation, bool leavesList) {
    e2ee::ClearBody body{conversation.name, conversation.lamport, 0, leavesList};
    if (isRoomId(conversation.name)) {
        const QByteArray mark = RoomLogs::cursorOf(tx, conversation.id).mark;
        body.storedAt =
            static_cast<qint64>(Reader(mark.mid(protocol::EntryId::Size)).u64() % e2ee::MaxJsonInteger);
    } else {
        forEachUpTo(tx, conversation.id, conversation.lamport, [&](const store::StoredMessages& page) {
            e2ee::ForgetBody some;
            for (const StoredMessage& row : page) {
                if (!isLocalNotice(row) && !isStillSending(row))
                    some.messages.push_back(referenceTo(row));
                if (std::ssize(some.messages) == MaxBatch)
                    forget(tx, std::exchange(some, {}));
            }
            forget(tx, some);
        });
    }
    take(tx, body);
    m_outbox.send(tx, m_context.self(tx), body);
}

void Forgetting::take(Tx tx, const e2ee::ForgetBody& body) {
    for (const e2ee::MessageRef& message : body.messages) {
        const store::Tag tag = tx.messages().tagOf(message.author, message.id);
        if (const auto row = tx.messages().find(tag))
            erase(tx, *row);
        tx.messages().addTombstone(tag, m_context.today());
        // A tombstone means nothing to another profile.
        tx.amendments().save({.targetAuthor = message.author,
                              .targetId = message.id.toByteArray(),
                              .kind = store::AmendmentKind::Forgotten},
                             store::LastDay);
    }
}

void Forgetting::take(Tx tx, const e2ee::ClearBody& body) {
    store::Conversation conversation = tx.conversations().findOrAdd(body.conversation);
    if (body.lamport < conversation.clearedLamport)
        return;
    conversation.clearedLamport = body.lamport;
    conversation.clearedAt = std::max(conversation.clearedAt, WallTime(body.storedAt));
    if (body.leavesList)
        conversation.draft.clear();
    tx.conversations().update(conversation);
    // Or what the user writes next could count as cleared.
    tx.conversations().advance(conversation.id, body.lamport, 0);
    const bool isRoom = isRoomId(conversation.name);
    forEachUpTo(tx, conversation.id, body.lamport, [&](const store::StoredMessages& page) {
        for (const StoredMessage& row : page) {
            if ((isRoom || isLocalNotice(row)) && !isStillSending(row))
                erase(tx, row);
        }
    });
    if (body.leavesList && tx.messages().after(conversation.id, 0, 1).empty())
        tx.conversations().retire(conversation.id);
    m_changes.noteChat(tx, conversation.name);
}

void Forgetting::repeat(Tx tx, const store::PeerDevice& to) {
    for (auto page = tx.amendments().after(0, MaxBatch); !page.empty();
         page = tx.amendments().after(page.back().row, MaxBatch)) {
        e2ee::ForgetBody body;
        for (const store::StoredAmendment& record : page) {
            if (const auto id = e2ee::MessageId::from(record.targetId);
                id && record.kind == store::AmendmentKind::Forgotten)
                body.messages.push_back({record.targetAuthor, *id});
        }
        if (!body.messages.empty())
            m_outbox.tell(tx, to, std::move(body));
    }
    for (const store::Conversation& one : tx.conversations().all()) {
        if (one.clearedLamport > 0)
            m_outbox.tell(
                tx, to,
                e2ee::ClearBody{one.name, one.clearedLamport, one.clearedAt.count(), one.activity == 0});
    }
}

void Forgetting::erase(Tx tx, const StoredMessage& row) {
    // Whoever has yet to get it still does.
    store::DeliveryStore deliveries = tx.deliveries();
    for (store::Delivery& delivery : deliveries.of(row.tag)) {
        if (delivery.stage >= store::Stage::Confirmed || delivery.to.peer == m_context.self(tx).id ||
            isPlaceholder(row)) {
            deliveries.remove(delivery.id);
            continue;
        }
        delivery.json = row.json;
        delivery.message = 0;
        deliveries.replaceContent(delivery);
    }
    m_timeline.forget(tx, row);
}

void Forgetting::forEachUpTo(Tx tx, qint64 conversation, qint64 lamport,
                             const std::function<void(const store::StoredMessages&)>& visit) {
    store::StoredMessages page;
    for (qint64 below = lamport + 1; !(page = tx.messages().before(conversation, below, MaxPage)).empty();) {
        below = std::ranges::min(page, {}, &StoredMessage::lamport).lamport;
        visit(page);
    }
}

} // namespace sotto::core
