#include "client/core/timeline.h"

#include "client/core/limits.h"

namespace sotto::core {
namespace {

using store::Origin;
using store::StoredMessage;

DeliveryState toDeliveryState(store::Progress progress) {
    switch (progress) {
    case store::Progress::Failed: return DeliveryState::Failed;
    case store::Progress::Sent: return DeliveryState::Sent;
    case store::Progress::Delivered: return DeliveryState::Delivered;
    default: return DeliveryState::Sending;
    }
}

std::pair<EntryKind, QString> contentOf(Origin origin, const e2ee::MessageBody& body) {
    if (origin == Origin::KeyChangeNotice)
        return {EntryKind::KeyChanged, {}};
    if (origin == Origin::LostNotice)
        return {EntryKind::Lost, {}};
    if (const auto* text = std::get_if<e2ee::TextBody>(&body))
        return {EntryKind::Text, text->text};
    if (const auto* request = std::get_if<e2ee::RequestBody>(&body))
        return {EntryKind::Request, request->text};
    if (const auto* reply = std::get_if<e2ee::ReplyBody>(&body))
        return {reply->accepted ? EntryKind::Accepted : EntryKind::Declined, {}};
    return {EntryKind::Unsupported, {}};
}

} // namespace

Entry toEntry(const StoredMessage& stored, const QString& conversation) {
    const e2ee::Message message = store::soundValue(e2ee::Message::fromJson(stored.json));
    Entry entry;
    entry.row = stored.row;
    entry.id = message.id.toHex();
    entry.conversation = conversation;
    entry.from = stored.authorName;
    entry.outgoing = stored.origin == Origin::Sent;
    std::tie(entry.kind, entry.text) = contentOf(stored.origin, message.body);
    // When it was written, unless the sender's clock claims that this was after it arrived.
    entry.time = message.time > WallTime::zero() ? std::min(message.time, stored.storedAt) : stored.storedAt;
    entry.delivery = toDeliveryState(stored.progress);
    entry.unread = stored.unread;
    entry.lamport = stored.lamport;
    entry.author = stored.author.toByteArray();
    return entry;
}

StoredMessage Timeline::addSent(const store::Peer& to, e2ee::MessageBody body) {
    const store::Conversation conversation = m_context.profile.conversations().findOrAdd(to.name);
    StoredMessage row;
    row.conversation = conversation.id;
    row.lamport = conversation.lamport + 1;
    row.origin = Origin::Sent;
    row.author = m_context.account.address.account;
    row.authorName = m_context.account.name;
    row.storedAt = m_context.clock.now();

    const e2ee::Message message{m_context.crypto.randomId<e2ee::MessageId>(), row.lamport - to.lamportBase,
                                row.storedAt, std::move(body)};
    row.tag = m_context.profile.messages().tagOf(row.author, message.id);
    row.json = message.toJson();
    show(row, to.name);
    return row;
}

bool Timeline::has(const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = m_context.profile.messages();
    return messages.contains(messages.tagOf(author.account, id));
}

StoredMessage Timeline::incoming(const store::Peer& author, const e2ee::Message& message, ByteView json,
                                 Origin origin) {
    const store::Conversation conversation = m_context.profile.conversations().findOrAdd(author.name);
    StoredMessage row;
    row.tag = m_context.profile.messages().tagOf(author.account, message.id);
    row.conversation = conversation.id;
    row.lamport = message.lamport > 0
                      ? std::min(author.lamportBase + message.lamport, conversation.lamport + MaxLamportLeap)
                      : conversation.lamport + 1;
    row.unread = true;
    row.origin = origin;
    row.author = author.account;
    row.authorName = author.name;
    row.storedAt = m_context.clock.now();
    row.json = json.toByteArray();
    return row;
}

void Timeline::show(StoredMessage& row, const QString& conversation) {
    m_context.profile.messages().add(row);
    m_context.profile.conversations().advance(row.conversation, row.lamport, row.row);
    m_changes.noteEntry(toEntry(row, conversation));
}

void Timeline::addReceived(const store::Peer& from, const e2ee::Message& message, ByteView json) {
    StoredMessage row = incoming(from, message, json, Origin::Received);
    show(row, from.name);
}

void Timeline::hold(const store::Peer& from, const e2ee::Message& message, ByteView json) {
    StoredMessage row = incoming(from, message, json, Origin::Received);
    row.unread = false;
    m_context.profile.messages().add(row, from.id);
    m_context.profile.conversations().advance(row.conversation, row.lamport, 0);
}

void Timeline::release(const store::Peer& from) {
    for (const StoredMessage& row : m_context.profile.messages().release(from.id))
        m_changes.noteEntry(toEntry(row, from.name));
}

void Timeline::addKeyChange(const store::Peer& candidate) {
    const e2ee::Message notice{m_context.crypto.randomId<e2ee::MessageId>(), 0, {}, {}};
    StoredMessage row = incoming(candidate, notice, notice.toJson(), Origin::KeyChangeNotice);
    show(row, candidate.name);
}

void Timeline::addLost(const store::Peer& from, const e2ee::LostBody::Lost& lost) {
    const e2ee::Message notice{lost.id, lost.lamport, {}, {}};
    StoredMessage row = incoming(from, notice, notice.toJson(), Origin::LostNotice);
    show(row, from.name);
}

void Timeline::raiseProgress(const store::Delivery& delivery, store::Progress progress) {
    if (delivery.message != 0 && m_context.profile.messages().raiseProgress(delivery.message, progress))
        m_changes.noteDelivery({delivery.message, toDeliveryState(progress)});
}

} // namespace sotto::core
