#include "client/core/timeline/timeline.h"

#include "client/core/model/limits.h"
#include "client/core/timeline/entries.h"
#include "client/core/timeline/threads.h"

namespace sotto::core {
namespace {

using store::Origin;
using store::StoredMessage;

ByteView noticeIdOf(const e2ee::GroupChange& change) {
    return change.id.view().first(e2ee::MessageId::Size);
}

} // namespace

bool isPlaceholder(const StoredMessage& row) {
    return row.origin == Origin::LostNotice || row.origin == Origin::Damaged;
}

bool isDeleted(const StoredMessage& row) {
    // This program wrote that JSON, and a quotation mark inside a text would be escaped.
    return row.json.contains(R"("type":"delete","body":{"target":")" + row.id.toHex());
}

std::chrono::seconds shorterLifetime(std::chrono::seconds one, std::chrono::seconds other) {
    return one > 0s && other > 0s ? std::min(one, other) : std::max(one, other);
}

StoredMessage Timeline::newRow(Tx tx, const Audience& audience, const e2ee::GroupPerson& author, ByteView id,
                               qint64 lamport, Origin origin) {
    const qint64 last = tx.conversations().lamportOf(audience.conversation.id);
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

void Timeline::file(Tx tx, const StoredMessage& row, Entry& entry) {
    if (!entry.thread.isEmpty() || entry.mentioned || entry.pinned)
        markRow(tx, row, entry);
    if (entry.replies > 0)
        setRooted(tx, row, true);
    if (entry.thread.isEmpty() || !isGroupId(entry.conversation))
        return;
    // Until the user has chosen, they follow a thread that they have a part in.
    if (!entry.isFollowed && (entry.outgoing || entry.mentioned)) {
        store::Conversation thread =
            tx.conversations().findOrAdd(threadName(entry.conversation, entry.thread));
        entry.isFollowed = thread.following = thread.optionsRevision == 0;
        tx.conversations().update(thread);
    }
    refreshThread(tx, {row.conversation, entry.conversation}, entry.thread);
}

void Timeline::setRooted(Tx tx, const StoredMessage& root, bool isRooted) {
    store::ThreadStore threads = tx.threads();
    for (const qint64 moved : threads.setRooted(threads.keyOf(root.conversation, root.id), isRooted))
        refresh(tx, moved);
}

void Timeline::refreshThread(Tx tx, const store::Conversation& conversation, const QString& root) {
    m_changes.noteChat(tx, threadName(conversation.name, root));
    if (const auto row = findRoot(tx, conversation.id, root))
        m_changes.noteUpdate(tx, toEntry(tx, m_context, *row, conversation.name));
}

Entry Timeline::show(Tx tx, StoredMessage& row, const QString& conversation, bool isNews,
                     const e2ee::Message* parsed) {
    tx.messages().add(row, row.unread);
    Entry entry = toEntry(tx, m_context, row, conversation, parsed);
    tx.conversations().advance(row.conversation, row.lamport,
                               isNews && (!entry.isAside || entry.mentioned) ? row.row : 0);
    file(tx, row, entry);
    applyTimer(tx, row, entry);
    if (row.unread && row.origin != Origin::GroupNotice && !entry.isAside)
        bringBack(tx, row.conversation);
    m_changes.noteEntry(tx, entry);
    return entry;
}

/// An archived chat that is not muted must not hide what comes.
void Timeline::bringBack(Tx tx, qint64 conversation) {
    store::Conversation stored = tx.conversations().get(conversation);
    if (stored.archived && !stored.mentionsOnly && stored.mutedUntil <= m_context.clock.now()) {
        stored.archived = false;
        tx.conversations().update(stored);
    }
}

void Timeline::applyTimer(Tx tx, const StoredMessage& row, const Entry& entry) {
    if (entry.kind != EntryKind::TimerSet)
        return;
    store::Conversation conversation = tx.conversations().get(row.conversation);
    // Of two that were set at once, everyone keeps the longer.
    if (std::tie(row.lamport, entry.lifetime) > std::tie(conversation.timerSetAt, conversation.timer)) {
        conversation.timerSetAt = row.lamport;
        conversation.timer = entry.lifetime;
        tx.conversations().update(conversation);
    }
}

Timeline::Added Timeline::addSent(Tx tx, const Audience& audience, e2ee::Message message) {
    const Account& account = m_context.account;
    StoredMessage row = newRow(tx, audience, {account.address.account, account.name}, message.id,
                               message.lamport, Origin::Sent);
    message.lamport = row.lamport - audience.lamportBase();
    row.lifetime = message.lifetime;
    row.json = message.toJson();
    Entry entry = show(tx, row, audience.conversation.name, true, &message);
    return {std::move(row), std::move(entry)};
}

bool Timeline::hasSeen(Tx tx, const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = tx.messages();
    const store::Tag tag = messages.tagOf(author.account, id);
    if (!messages.hasSeen(tag))
        return false;
    const auto row = messages.find(tag);
    return !row || !isPlaceholder(*row);
}

bool Timeline::shows(Tx tx, const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = tx.messages();
    const auto row = messages.find(messages.tagOf(author.account, id));
    return row && row->heldFor == 0 && !isPlaceholder(*row);
}

void Timeline::refuse(Tx tx, const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = tx.messages();
    messages.addTombstone(messages.tagOf(author.account, id), m_context.today());
}

void Timeline::releaseFileOf(Tx tx, const e2ee::Message& message) {
    if (const auto* file = std::get_if<e2ee::FileBody>(&message.body);
        file != nullptr && message.lifetime > 0s)
        m_changes.noteErasedFile(tx, file->file, false);
}

qint64 Timeline::addIncoming(Tx tx, const Audience& audience, const Incoming& incoming,
                             store::Holder heldFor) {
    const e2ee::Message& message = incoming.message;
    StoredMessage row = newRow(tx, audience, {incoming.author.account, incoming.author.name}, message.id,
                               message.lamport, incoming.isOwn() ? Origin::Sent : Origin::Received);
    row.progress = store::Progress::Sent;
    row.lifetime = shorterLifetime(message.lifetime, message.unsure ? audience.conversation.timer : 0s);
    row.json = e2ee::unrouted(incoming.json);
    row.heldFor = heldFor;
    return admit(tx, row, audience.conversation.name);
}

void Timeline::addCopy(Tx tx, StoredMessage row, const QString& conversation) {
    const qint64 last = tx.conversations().lamportOf(row.conversation);
    row.lamport = std::clamp<qint64>(row.lamport, 1, last + MaxLamportLeap);
    row.storedAt = m_context.clock.now();
    admit(tx, row, conversation);
}

void Timeline::addFromRoom(Tx tx, StoredMessage row, const QString& conversation, bool isNews,
                           const e2ee::Message* fresh) {
    row.storedAt = m_context.clock.now();
    admit(tx, row, conversation, isNews, fresh);
}

qint64 Timeline::admit(Tx tx, StoredMessage& row, const QString& conversation, bool isNews,
                       const e2ee::Message* fresh) {
    store::MessageStore messages = tx.messages();
    if (row.tag == store::Tag())
        row.tag = messages.tagOf(row.author, row.id);
    if (const auto placeholder = fresh != nullptr ? std::nullopt : messages.find(row.tag))
        remove(tx, *placeholder);
    const QStringList earlyReaders = isPlaceholder(row) ? QStringList() : applyEarlyAmendments(tx, row);
    if (row.heldFor != 0) {
        row.unread = false;
        tx.messages().add(row, false);
        tx.conversations().advance(row.conversation, row.lamport, 0);
        return row.row;
    }
    if (!row.unread && row.lifetime > 0s && row.expiresAt == WallTime::zero())
        row.expiresAt = row.storedAt + row.lifetime;
    show(tx, row, conversation, isNews, fresh != nullptr && !isDeleted(row) ? fresh : nullptr);
    for (const QString& reader : earlyReaders)
        noteReader(tx, row, reader, true);
    return row.row;
}

QStringList Timeline::applyEarlyAmendments(Tx tx, StoredMessage& row) {
    QStringList readers;
    using Kind = store::AmendmentKind;
    const store::Tag& tag = row.tag;
    for (const store::StoredAmendment& amendment : tx.amendments().of(tag, row.conversation)) {
        row.amended = true;
        row.unread = row.unread && amendment.kind != Kind::ReadByUser && amendment.kind != Kind::Delete;
        if (amendment.kind == Kind::ReadByRecipient)
            readers << nameOf(tx, {amendment.actor, {}});
        if (amendment.kind == Kind::Delete) {
            row.json = deletedJson(row);
            row.amended = amendment.actor != row.author;
            tx.amendments().removeAll(tag);
            tx.rooms().eraseAbout(tag);
            if (row.amended)
                tx.amendments().save(amendment, m_context.today());
            break;
        }
    }
    return readers;
}

void Timeline::decideOn(Tx tx, store::Holder holder, bool areShown) {
    store::MessageStore messages = tx.messages();
    std::vector<e2ee::MessageRef> received;
    for (const qint64 id : messages.heldCount(holder) > 0 ? messages.heldRows() : std::vector<qint64>()) {
        const StoredMessage row = messages.get(id);
        if (row.heldFor != holder)
            continue;
        if (row.origin == Origin::Received)
            received.push_back({row.author, store::soundValue(e2ee::MessageId::from(row.id))});
        if (!areShown) {
            eraseTraces(tx, row, false);
            tx.deliveries().removeAbout(row.tag);
        }
    }
    m_decided(tx, received, areShown);
}

void Timeline::dropHeld(Tx tx, store::Holder holder) {
    decideOn(tx, holder, false);
    tx.messages().dropHeld(holder);
}

void Timeline::release(Tx tx, store::Holder holder, const QString& conversation) {
    decideOn(tx, holder, true);
    for (const qint64 id : tx.messages().releaseRows(holder)) {
        const StoredMessage row = tx.messages().get(id);
        Entry entry = toEntry(tx, m_context, row, conversation);
        applyTimer(tx, row, entry);
        file(tx, row, entry);
        tx.conversations().advance(row.conversation, row.lamport, row.row);
        m_changes.noteEntry(tx, std::move(entry));
    }
}

void Timeline::learnTimer(Tx tx, const Audience& audience, std::chrono::seconds timer, qint64 lamport) {
    store::Conversation conversation = tx.conversations().get(audience.conversation.id);
    const qint64 setAt = std::min(audience.lamportBase() + lamport, conversation.lamport + MaxLamportLeap);
    if (lamport == 0 || std::tie(setAt, timer) <= std::tie(conversation.timerSetAt, conversation.timer))
        return;
    if (timer == conversation.timer) {
        conversation.timerSetAt = setAt;
        tx.conversations().update(conversation);
        // Or the user's next change of the timer could rank below this one.
        tx.conversations().advance(conversation.id, setAt, 0);
        return;
    }
    const auto id = m_context.crypto.randomId<e2ee::MessageId>();
    StoredMessage row = newRow(tx, audience, {}, id, lamport, Origin::Received);
    row.unread = false;
    row.json = e2ee::Message{id, lamport, {}, e2ee::TimerBody{timer}}.toJson();
    show(tx, row, audience.conversation.name);
}

void Timeline::addKeyChange(Tx tx, const store::Peer& candidate) {
    StoredMessage row = newRow(tx, Audience::of(tx, candidate), {candidate.account, candidate.name},
                               m_context.crypto.randomId<e2ee::MessageId>(), 0, Origin::KeyChangeNotice);
    show(tx, row, candidate.name);
}

void Timeline::addKeyRenewal(Tx tx, const store::Peer& peer) {
    for (const store::Conversation& conversation : tx.conversations().all()) {
        const auto group = GroupView::named(tx, conversation.name);
        if (group ? group->membership != Membership::Member || group->seatOf(peer.account) == nullptr
                  : conversation.name != peer.name || peer.standing != store::Standing::Pinned)
            continue;
        StoredMessage row = newRow(tx, {conversation}, {peer.account, peer.name},
                                   m_context.crypto.randomId<e2ee::MessageId>(), 0, Origin::KeyChangeNotice);
        row.json = Writer().u32(peer.devices.generation()).take();
        show(tx, row, conversation.name);
    }
}

std::optional<qint64> Timeline::addLost(Tx tx, const Audience& audience, const store::Peer& author,
                                        const e2ee::LostBody::Lost& lost, store::Holder heldFor) {
    store::MessageStore messages = tx.messages();
    const store::Tag tag = messages.tagOf(author.account, lost.id);
    const store::StoredAmendments early = tx.amendments().of(tag, audience.conversation.id);
    if (messages.hasSeen(tag) ||
        std::ranges::count(early, store::AmendmentKind::Delete, &store::StoredAmendment::kind) > 0)
        return std::nullopt;
    StoredMessage row =
        newRow(tx, audience, {author.account, author.name}, lost.id, lost.lamport, Origin::LostNotice);
    row.progress = store::Progress::Sent;
    row.heldFor = heldFor;
    admit(tx, row, audience.conversation.name);
    return row.lamport;
}

void Timeline::addLostOfDevice(Tx tx, const store::Peer& author, protocol::DeviceId device) {
    if (author.standing != store::Standing::Pinned || author.blocked)
        return;
    const auto digest = m_context.crypto.sha256({"Sotto gap", author.account, Writer().u32(device).take()});
    addLost(tx, Audience::of(tx, author), author, {Reader(digest).fixed<e2ee::MessageId>()});
}

void Timeline::addGroupNotice(Tx tx, const Audience& audience, const e2ee::GroupChange& change) {
    store::MessageStore messages = tx.messages();
    // An admin must not hide a change by using its id for a message first.
    const auto spare = m_context.crypto.randomId<e2ee::MessageId>();
    const bool isTaken = messages.hasSeen(messages.tagOf(change.author.account, noticeIdOf(change)));
    StoredMessage row =
        newRow(tx, audience, {change.author.account, {}}, isTaken ? spare.view() : noticeIdOf(change),
               change.lamport, Origin::GroupNotice);
    row.progress = store::Progress::Sent;
    row.json = encodeChange(change);
    show(tx, row, audience.conversation.name);
}

void Timeline::refresh(Tx tx, qint64 row) {
    const auto stored = tx.messages().findVisible(row);
    if (!stored)
        return;
    const store::Conversation conversation = tx.conversations().get(stored->conversation);
    const Entry entry = toEntry(tx, m_context, *stored, conversation.name);
    markRow(tx, *stored, entry);
    m_changes.noteUpdate(tx, entry);
    if (!entry.thread.isEmpty())
        refreshThread(tx, conversation, entry.thread);
}

} // namespace sotto::core
