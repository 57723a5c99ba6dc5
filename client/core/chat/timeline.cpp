#include "client/core/chat/timeline.h"

#include "client/core/chat/entries.h"
#include "client/core/conversations.h"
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

/// How many others the user's row in a group was written to.
int audienceSizeOf(const Context& context, const StoredMessage& row) {
    const auto message = e2ee::Message::fromJson(row.json);
    auto group = message && message->group ? GroupView::find(context, message->group->id) : std::nullopt;
    if (!group)
        return 0;
    group->narrowTo(context, message->group->heads);
    return static_cast<int>(
        std::ranges::count_if(Audience::of(context, std::move(*group)).readers(context),
                              [](const store::Peer& one) { return one.standing != store::Standing::Self; }));
}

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
    if (row.unread && row.origin != Origin::GroupNotice)
        bringBack(row.conversation);
    m_changes.noteEntry(entry);
    return entry;
}

/// An archived chat that is not muted must not hide what comes.
void Timeline::bringBack(qint64 conversation) {
    store::Conversation stored = m_context.profile.conversations().get(conversation);
    if (stored.archived && !stored.muted) {
        stored.archived = false;
        m_context.profile.conversations().update(stored);
    }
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
    const store::Tag tag = messages.tagOf(author.account, id);
    if (!messages.hasSeen(tag))
        return false;
    const auto row = messages.find(tag);
    return !row || !isPlaceholder(*row);
}

bool Timeline::shows(const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = m_context.profile.messages();
    const auto row = messages.find(messages.tagOf(author.account, id));
    return row && row->heldFor == 0 && !isPlaceholder(*row);
}

void Timeline::refuse(const store::Peer& author, const e2ee::MessageId& id) {
    store::MessageStore messages = m_context.profile.messages();
    messages.addTombstone(messages.tagOf(author.account, id), m_context.today());
}

void Timeline::releaseFileOf(const e2ee::Message& message) {
    if (const auto* file = std::get_if<e2ee::FileBody>(&message.body);
        file != nullptr && message.lifetime > 0s)
        m_changes.noteErasedFile(file->file, false);
}

qint64 Timeline::addIncoming(const Audience& audience, const Incoming& incoming, store::Holder heldFor) {
    const e2ee::Message& message = incoming.message;
    StoredMessage row = newRow(audience, {incoming.author.account, incoming.author.name}, message.id,
                               message.lamport, incoming.isOwn() ? Origin::Sent : Origin::Received);
    row.progress = store::Progress::Sent;
    row.lifetime = shorterLifetime(message.lifetime, message.unsure ? audience.conversation.timer : 0s);
    row.json = e2ee::unrouted(incoming.json);
    row.heldFor = heldFor;
    return admit(row, audience.conversation.name);
}

void Timeline::addCopy(StoredMessage row, const QString& conversation) {
    const qint64 last = m_context.profile.conversations().lamportOf(row.conversation);
    row.lamport = std::clamp<qint64>(row.lamport, 1, last + MaxLamportLeap);
    row.storedAt = m_context.clock.now();
    admit(row, conversation);
}

qint64 Timeline::admit(StoredMessage& row, const QString& conversation) {
    store::MessageStore messages = m_context.profile.messages();
    if (const auto placeholder = messages.find(messages.tagOf(row.author, row.id)))
        remove(*placeholder);
    const QStringList earlyReaders = isPlaceholder(row) ? QStringList() : applyEarlyAmendments(row);
    if (row.heldFor != 0) {
        row.unread = false;
        m_context.profile.messages().add(row, false);
        m_context.profile.conversations().advance(row.conversation, row.lamport, 0);
        return row.row;
    }
    if (!row.unread && row.lifetime > 0s && row.expiresAt == WallTime::zero())
        row.expiresAt = row.storedAt + row.lifetime;
    show(row, conversation);
    for (const QString& reader : earlyReaders)
        noteReader(row, reader, true);
    return row.row;
}

QStringList Timeline::applyEarlyAmendments(StoredMessage& row) {
    QStringList readers;
    using Kind = store::AmendmentKind;
    const store::Tag tag = m_context.profile.messages().tagOf(row.author, row.id);
    for (const store::StoredAmendment& amendment : m_context.profile.amendments().of(tag, row.conversation)) {
        row.amended = true;
        row.unread = row.unread && amendment.kind != Kind::ReadByUser && amendment.kind != Kind::Delete;
        if (amendment.kind == Kind::ReadByRecipient)
            readers << nameOf(m_context, {amendment.actor, {}});
        if (amendment.kind == Kind::Delete) {
            row.json = deletedJson(row);
            row.amended = false;
            m_context.profile.amendments().removeAll(tag);
            break;
        }
    }
    return readers;
}

void Timeline::decideOn(store::Holder holder, bool areShown) {
    store::MessageStore messages = m_context.profile.messages();
    std::vector<e2ee::MessageRef> received;
    for (const qint64 id : messages.heldCount(holder) > 0 ? messages.heldRows() : std::vector<qint64>()) {
        const StoredMessage row = messages.get(id);
        if (row.heldFor != holder)
            continue;
        if (row.origin == Origin::Received)
            received.push_back({row.author, store::soundValue(e2ee::MessageId::from(row.id))});
        if (!areShown) {
            eraseTraces(row, false);
            m_context.profile.deliveries().removeAbout(row.tag);
        }
    }
    m_decided(received, areShown);
}

void Timeline::dropHeld(store::Holder holder) {
    decideOn(holder, false);
    m_context.profile.messages().dropHeld(holder);
}

void Timeline::release(store::Holder holder, const QString& conversation) {
    decideOn(holder, true);
    for (const qint64 id : m_context.profile.messages().releaseRows(holder)) {
        const StoredMessage row = m_context.profile.messages().get(id);
        Entry entry = toEntry(m_context, row, conversation);
        applyTimer(row, entry);
        m_context.profile.conversations().advance(row.conversation, row.lamport, row.row);
        m_changes.noteEntry(std::move(entry));
    }
}

void Timeline::learnTimer(const Audience& audience, std::chrono::seconds timer, qint64 lamport) {
    store::Conversation conversation = m_context.profile.conversations().get(audience.conversation.id);
    const qint64 setAt = std::min(audience.lamportBase() + lamport, conversation.lamport + MaxLamportLeap);
    if (lamport == 0 || std::tie(setAt, timer) <= std::tie(conversation.timerSetAt, conversation.timer))
        return;
    if (timer == conversation.timer) {
        conversation.timerSetAt = setAt;
        m_context.profile.conversations().update(conversation);
        // Or the user's next change of the timer could rank below this one.
        m_context.profile.conversations().advance(conversation.id, setAt, 0);
        return;
    }
    const auto id = m_context.crypto.randomId<e2ee::MessageId>();
    StoredMessage row = newRow(audience, {}, id, lamport, Origin::Received);
    row.unread = false;
    row.json = e2ee::Message{id, lamport, {}, e2ee::TimerBody{timer}}.toJson();
    show(row, audience.conversation.name);
}

void Timeline::addKeyChange(const store::Peer& candidate) {
    StoredMessage row = newRow(Audience::of(m_context, candidate), {candidate.account, candidate.name},
                               m_context.crypto.randomId<e2ee::MessageId>(), 0, Origin::KeyChangeNotice);
    show(row, candidate.name);
}

std::optional<qint64> Timeline::addLost(const Audience& audience, const store::Peer& author,
                                        const e2ee::LostBody::Lost& lost, store::Holder heldFor) {
    store::MessageStore messages = m_context.profile.messages();
    const store::Tag tag = messages.tagOf(author.account, lost.id);
    const store::StoredAmendments early = m_context.profile.amendments().of(tag, audience.conversation.id);
    if (messages.hasSeen(tag) ||
        std::ranges::count(early, store::AmendmentKind::Delete, &store::StoredAmendment::kind) > 0)
        return std::nullopt;
    StoredMessage row =
        newRow(audience, {author.account, author.name}, lost.id, lost.lamport, Origin::LostNotice);
    row.progress = store::Progress::Sent;
    row.heldFor = heldFor;
    admit(row, audience.conversation.name);
    return row.lamport;
}

void Timeline::addLostOfDevice(const store::Peer& author, protocol::DeviceId device) {
    if (author.standing != store::Standing::Pinned || author.blocked)
        return;
    const auto digest = m_context.crypto.sha256({"Sotto gap", author.account, Writer().u32(device).take()});
    addLost(Audience::of(m_context, author), author, {Reader(digest).fixed<e2ee::MessageId>()});
}

bool Timeline::setFailedFor(const StoredMessage& row, const store::Peer& reader, bool failed) {
    store::AmendmentStore amendments = m_context.profile.amendments();
    const store::StoredAmendments all = amendments.of(row.tag, row.conversation);
    const auto mark = std::ranges::find_if(all, [&](const store::StoredAmendment& amendment) {
        return amendment.kind == store::AmendmentKind::NotReceived && amendment.actor == reader.account;
    });
    if (failed == (mark != all.end()))
        return false;
    if (failed) {
        amendments.save({.conversation = row.conversation,
                         .targetAuthor = row.author,
                         .targetId = row.id,
                         .kind = store::AmendmentKind::NotReceived,
                         .actor = reader.account,
                         .actorName = reader.name},
                        m_context.today());
        m_context.profile.messages().markAmended(row.row);
    } else {
        amendments.remove(mark->row);
        m_context.profile.messages().undoFailure(row.row);
    }
    refresh(row.row);
    return true;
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
    m_context.profile.deliveries().removeWithSubject(row.tag);
}

/// A device that has yet to confirm it gets its envelope, if that is on its way, or else a gap row.
void Timeline::withdrawExpired(const StoredMessage& row) {
    store::DeliveryStore deliveries = m_context.profile.deliveries();
    const auto original = e2ee::Message::fromJson(row.json);
    for (store::Delivery& delivery : deliveries.of(row.tag)) {
        if (!original || delivery.stage >= store::Stage::Confirmed ||
            delivery.to.peer == m_context.self().id) {
            deliveries.remove(delivery.id);
            continue;
        }
        const e2ee::LostBody lost{{original->asLost()}};
        // Under the same id, so that the receipt for either confirms it.
        delivery.json = e2ee::Message{original->id, 0, original->time, lost}.toJson();
        delivery.message = 0;
        deliveries.replaceContent(delivery);
    }
}

void Timeline::blank(StoredMessage row) {
    eraseTraces(row, true);
    m_context.profile.deliveries().removeAbout(row.tag);
    row.json = deletedJson(row);
    m_context.profile.messages().replaceContent(row);
    // Nothing is left to be read, and what says so must disappear too.
    m_context.profile.messages().markRead(row.row, m_context.clock.now());
    raiseProgress(row.row, store::Progress::Sent);
    refresh(row.row);
}

void Timeline::expire(const StoredMessage& row) {
    // A recipient's timer starts only when they read it, so they may still need the file.
    eraseTraces(row, false);
    withdrawExpired(row);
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
    if (row == 0)
        return;
    store::MessageStore messages = m_context.profile.messages();
    // What some have is no failure, and names those who lack it.
    if (const auto stored = progress == store::Progress::Failed ? messages.findVisible(row) : std::nullopt;
        stored && !Readers::of(m_context, *stored).names.isEmpty())
        return;
    if (messages.raiseProgress(row, progress, m_context.clock.now()))
        m_changes.noteDelivery({row, toDeliveryState(progress)});
}

void Timeline::noteReader(const StoredMessage& row, const QString& reader, bool hasRead) {
    if (isGroupId(m_context.profile.conversations().get(row.conversation).name))
        noteReaders(row, {0, {{reader, hasRead}}});
    else
        raiseProgress(row.row, hasRead ? store::Progress::Read : store::Progress::Delivered);
}

void Timeline::noteReaders(const StoredMessage& row, const Readers& news) {
    Readers readers = Readers::of(m_context, row);
    if (readers.audience == 0)
        readers.audience = news.audience > 0 ? news.audience : audienceSizeOf(m_context, row);
    if (!readers.merge(news))
        return;
    store::MessageStore messages = m_context.profile.messages();
    m_context.profile.amendments().save(readers.encodeFor(row), m_context.today());
    messages.markAmended(row.row);
    messages.undoFailure(row.row);
    messages.raiseProgress(row.row, readers.progress(), m_context.clock.now());
    m_changes.noteDelivery({row.row, toDeliveryState(messages.get(row.row).progress), readers.reach()});
}

} // namespace sotto::core
