#include "client/core/chat/timeline.h"

#include "client/core/chat/entries.h"
#include "client/core/limits.h"

namespace sotto::core {
namespace {

using store::Origin;
using store::StoredMessage;

QByteArray deletedJson(const StoredMessage& row) {
    const e2ee::Message original = store::soundValue(e2ee::Message::fromJson(row.json));
    return e2ee::Message{original.id, original.lamport, original.time, e2ee::DeleteBody{original.id}}
        .toJson();
}

ByteView noticeIdOf(const e2ee::GroupChange& change) {
    return change.id.view().first(e2ee::MessageId::Size);
}

} // namespace

StoredMessage Timeline::newRow(const Audience& audience, const e2ee::GroupPerson& author, ByteView id,
                               qint64 lamport, Origin origin) {
    const qint64 last = m_context.profile.conversations().lamportOf(audience.conversation.id);
    StoredMessage row;
    row.conversation = audience.conversation.id;
    row.lamport = lamport > 0 ? std::min(audience.lamportBase() + lamport, last + MaxLamportLeap) : last + 1;
    row.unread = author.account != m_context.account.address.account;
    row.origin = origin;
    row.author = author.account;
    row.id = id.toByteArray();
    row.authorName = author.name;
    row.storedAt = m_context.clock.now();
    return row;
}

Entry Timeline::show(StoredMessage& row, const QString& conversation) {
    m_context.profile.messages().add(row, row.unread);
    m_context.profile.conversations().advance(row.conversation, row.lamport, row.row);
    Entry entry = toEntry(m_context, row, conversation);
    applyTimer(row, entry);
    m_changes.noteEntry(entry);
    return entry;
}

void Timeline::applyTimer(const StoredMessage& row, const Entry& entry) {
    if (entry.kind != EntryKind::TimerSet)
        return;
    store::Conversation conversation = m_context.profile.conversations().get(row.conversation);
    // Of two that were set at once, everyone keeps the longer.
    if (std::tie(row.lamport, entry.lifetime) > std::tie(conversation.timerSetAt, conversation.timer)) {
        conversation.timerSetAt = row.lamport;
        conversation.timer = entry.lifetime;
        m_context.profile.conversations().update(conversation);
    }
}

Timeline::Added Timeline::addSent(const Audience& audience, e2ee::Message message) {
    const Account& account = m_context.account;
    StoredMessage row =
        newRow(audience, {account.address.account, account.name}, message.id, 0, Origin::Sent);
    message.lamport = row.lamport - audience.lamportBase();
    row.lifetime = message.lifetime;
    row.json = message.toJson();
    Entry entry = show(row, audience.conversation.name);
    return {std::move(row), std::move(entry)};
}

bool Timeline::hasSeen(const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = m_context.profile.messages();
    return messages.hasSeen(messages.tagOf(author.account, id));
}

bool Timeline::holds(const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = m_context.profile.messages();
    return messages.find(messages.tagOf(author.account, id)).has_value();
}

void Timeline::refuse(const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = m_context.profile.messages();
    messages.addTombstone(messages.tagOf(author.account, id), m_context.today());
}

qint64 Timeline::addIncoming(const Audience& audience, const Incoming& incoming, store::Holder heldFor) {
    const e2ee::Message& message = incoming.message;
    StoredMessage row = newRow(audience, {incoming.author.account, incoming.author.name}, message.id,
                               message.lamport, incoming.isOwn() ? Origin::Sent : Origin::Received);
    row.progress = store::Progress::Sent;
    row.lifetime = message.lifetime;
    row.json = incoming.json.toByteArray();
    applyEarlyAmendments(row);

    if (heldFor != 0) {
        row.heldFor = heldFor;
        row.unread = false;
        m_context.profile.messages().add(row, false);
        m_context.profile.conversations().advance(row.conversation, row.lamport, 0);
        return row.row;
    }
    if (!row.unread && row.lifetime.count() > 0)
        row.expiresAt = row.storedAt + row.lifetime;
    return show(row, audience.conversation.name).row;
}

void Timeline::applyEarlyAmendments(StoredMessage& row) {
    using Kind = store::AmendmentKind;
    const store::Tag tag = m_context.profile.messages().tagOf(row.author, row.id);
    for (const store::StoredAmendment& amendment : m_context.profile.amendments().of(tag, row.conversation)) {
        row.amended = true;
        row.unread = row.unread && amendment.kind != Kind::ReadByUser && amendment.kind != Kind::Delete;
        if (amendment.kind == Kind::ReadByRecipient)
            row.progress = store::Progress::Read;
        if (amendment.kind == Kind::Delete) {
            row.json = deletedJson(row);
            row.amended = false;
            m_context.profile.amendments().removeAll(tag);
            return;
        }
    }
}

void Timeline::release(store::Holder holder, const QString& conversation) {
    for (const StoredMessage& row : m_context.profile.messages().release(holder)) {
        Entry entry = toEntry(m_context, row, conversation);
        applyTimer(row, entry);
        m_changes.noteEntry(std::move(entry));
    }
}

void Timeline::addKeyChange(const store::Peer& candidate) {
    StoredMessage row = newRow(Audience::of(m_context, candidate), {candidate.account, candidate.name},
                               m_context.crypto.randomId<e2ee::MessageId>(), 0, Origin::KeyChangeNotice);
    show(row, candidate.name);
}

void Timeline::addLost(const Audience& audience, const store::Peer& author,
                       const e2ee::LostBody::Lost& lost) {
    StoredMessage row =
        newRow(audience, {author.account, author.name}, lost.id, lost.lamport, Origin::LostNotice);
    show(row, audience.conversation.name);
}

void Timeline::addGroupNotice(const Audience& audience, const e2ee::GroupChange& change) {
    store::MessageStore messages = m_context.profile.messages();
    // An admin must not hide a change by using its id for a message first.
    const auto spare = m_context.crypto.randomId<e2ee::MessageId>();
    const bool isTaken = messages.hasSeen(messages.tagOf(change.author.account, noticeIdOf(change)));
    StoredMessage row =
        newRow(audience, {change.author.account, {}}, isTaken ? spare.view() : noticeIdOf(change),
               change.lamport, Origin::GroupNotice);
    row.progress = store::Progress::Sent;
    row.json = encodeChange(change);
    show(row, audience.conversation.name);
}

void Timeline::removeGroupNotice(const e2ee::GroupChange& change) {
    store::MessageStore messages = m_context.profile.messages();
    const auto row = messages.find(messages.tagOf(change.author.account, noticeIdOf(change)));
    if (row && row->origin == Origin::GroupNotice)
        remove(*row);
}

void Timeline::eraseTraces(const StoredMessage& row, bool forEveryone) {
    if (const auto file = toEntry(m_context, row, {}).file)
        m_changes.noteErasedFile(file->file, forEveryone && row.origin == Origin::Sent);
    m_context.profile.amendments().removeAll(row.tag);
    m_context.profile.deliveries().removeAbout(row.tag);
}

void Timeline::blank(StoredMessage row) {
    eraseTraces(row, true);
    row.json = deletedJson(row);
    m_context.profile.messages().replaceContent(row);
    raiseProgress(row.row, store::Progress::Sent);
    refresh(row.row);
}

void Timeline::expire(const StoredMessage& row) {
    // A recipient's timer starts only when they read it, so they may still need the file.
    eraseTraces(row, false);
    m_context.profile.messages().addTombstone(row.tag, m_context.today());
    remove(row);
}

void Timeline::remove(const StoredMessage& row) {
    m_context.profile.messages().remove(row.row);
    m_changes.noteRemoval({.row = row.row,
                           .id = QString::fromLatin1(row.id.toHex()),
                           .conversation = m_context.profile.conversations().get(row.conversation).name,
                           .lamport = row.lamport});
}

void Timeline::refresh(qint64 row) {
    if (const auto stored = m_context.profile.messages().findVisible(row))
        m_changes.noteUpdate(
            toEntry(m_context, *stored, m_context.profile.conversations().get(stored->conversation).name));
}

void Timeline::raiseProgress(qint64 row, store::Progress progress) {
    if (row != 0 && m_context.profile.messages().raiseProgress(row, progress, m_context.clock.now()))
        m_changes.noteDelivery({row, toDeliveryState(progress)});
}

} // namespace sotto::core
