#include "client/core/rooms/room_rows.h"

#include "client/core/model/message_kinds.h"
#include "client/core/timeline/entries.h"

namespace sotto::core {
namespace {

using store::Origin;
using store::StoredMessage;
using EntryType = RoomEntry::Kind;

ByteView rowIdOf(const protocol::EntryId& entry) {
    return entry.view().first(e2ee::MessageId::Size);
}

/// Stands for the edits of that message whose bodies have not come.
protocol::EntryId gapOfEdits(const e2ee::MessageId& target) {
    protocol::EntryId gap;
    std::ranges::transform(target.bytes, gap.bytes.end() - e2ee::MessageId::Size, std::bit_not());
    return gap;
}

bool isDeletionHere(store::Transaction<store::AmendmentStore> tx, const store::Tag& message,
                    qint64 conversation) {
    return std::ranges::count(tx.amendments().of(message, conversation), store::AmendmentKind::Delete,
                              &store::StoredAmendment::kind) > 0;
}

std::optional<e2ee::Message> messageIn(const std::optional<SecretBytes>& json, const RoomEntry& entry) {
    auto message = json ? e2ee::Message::fromJson(json->view()) : std::nullopt;
    const bool belongs =
        message && message->id == entry.message && message->group && message->group->id == entry.room;
    return belongs ? message : std::nullopt;
}

bool mayBePosted(const e2ee::MessageBody& body) {
    return has(body, Post) || std::holds_alternative<e2ee::CallBody>(body) ||
           std::holds_alternative<e2ee::UnknownBody>(body);
}

bool isImport(const e2ee::Message& message) {
    const auto* text = std::get_if<e2ee::TextBody>(&message.body);
    return text != nullptr && text->imported;
}

/// A Configure names in its `extra` the flag that it changes, or none for the lifetime.
EntryKind kindOfConfiguration(const RoomEntry& change) {
    const std::uint8_t changed = Reader(change.extra).u8();
    if (changed == protocol::ArchivedRoom)
        return (change.flags & changed) != 0 ? EntryKind::RoomArchived : EntryKind::RoomReopened;
    return changed == 0 ? EntryKind::TimerSet : EntryKind::RoomConfigured;
}

/// A post whose body the server still serves has not run out, whatever its writer's clock or this one says.
WallTime startOfTimer(const RoomEntry& post, RoomRows::Source source, WallTime now) {
    // One that is held may have run out while it waited.
    constexpr auto MaxClockLead = 24h;
    if (post.body.isEmpty())
        return std::min(post.time, now);
    const WallTime stored = std::min(std::max(post.time, post.storedAt), now);
    const bool isAlive = source == RoomRows::Source::Served || now <= stored + MaxClockLead;
    return isAlive && stored + post.lifetime <= now ? now : stored;
}

} // namespace

bool isNewsIn(const Room& room, const RoomEntry& entry) {
    return room.cursor.newsFrom > 0 && entry.place >= room.cursor.newsFrom &&
           entry.storedAt > room.cursor.quietUntil;
}

std::optional<store::Tag> RoomRows::subjectOf(Tx tx, const RoomEntry& entry) {
    if (entry.kind != EntryType::Post && entry.kind != EntryType::Edit)
        return std::nullopt;
    return tx.messages().tagOf(entry.author.account,
                               entry.kind == EntryType::Post ? entry.message : entry.target);
}

bool RoomRows::show(Tx tx, Room& room, const RoomEntry& entry, Source source) {
    if (entry.isChange() ? !room.log->state().counting.contains(entry.id) : !room.log->allows(entry))
        return true;
    if (entry.kind != EntryType::Erase && room.hasCleared(entry))
        return true;
    if (!entry.body.isEmpty() && !room.keys.has(entry.key))
        return false;
    if (entry.isChange())
        showChange(tx, room, entry);
    else if (entry.kind == EntryType::Post)
        showPost(tx, room, entry, source);
    else if (entry.kind == EntryType::Erase)
        erase(tx, room, entry);
    else if (entry.kind == EntryType::Edit && entry.body.isEmpty())
        showMissingEdit(tx, room, entry);
    else
        showSignal(tx, room, entry);
    return true;
}

StoredMessage RoomRows::rowOf(const Room& room, const store::Peer& author, const RoomEntry& entry) const {
    return {.conversation = room.conversation(),
            .lamport = entry.lamport,
            .progress = store::Progress::Sent,
            .unread = !isOwn(entry) && isNewsIn(room, entry),
            .origin = isOwn(entry) ? Origin::Sent : Origin::Received,
            .author = author.account,
            .id = entry.message.toByteArray(),
            .authorName = author.name};
}

void RoomRows::showPost(Tx tx, Room& room, const RoomEntry& entry, Source source) {
    store::MessageStore messages = tx.messages();
    const store::Tag tag = messages.tagOf(entry.author.account, entry.message);
    const bool hasSeen = messages.hasSeen(tag);
    if (hasSeen) {
        const auto present = messages.find(tag);
        if (!present || isDeleted(*present))
            tx.rooms().eraseAbout(tag);
        if (present && present->origin == Origin::Sent && present->conversation == room.conversation()) {
            messages.undoFailure(present->row);
            m_timeline.raiseProgress(tx, present->row, store::Progress::Sent);
        }
        if (!present || !isPlaceholder(*present) || present->conversation != room.conversation())
            return;
    }
    const WallTime written = startOfTimer(entry, source, m_context.clock.now());
    const store::Peer& author = m_logs.authorOf(tx, room, entry);
    if (entry.lifetime > 0s &&
        written + entry.lifetime <=
            m_context.clock.now() + (entry.body.isEmpty() ? protocol::ServersClockLead : 0s)) {
        tx.rooms().eraseAbout(tag);
        return;
    }
    if (author.blocked)
        return;

    StoredMessage row = rowOf(room, author, entry);
    row.tag = tag;
    if (entry.body.isEmpty()) {
        row.lifetime = entry.lifetime;
        row.expiresAt = row.lifetime > 0s ? written + row.lifetime : WallTime::zero();
        addErased(tx, room, std::move(row), entry.time);
        return;
    }
    const auto json = room.keys.open(entry);
    const auto message = messageIn(json, entry);
    if (!message || !mayBePosted(message->body) ||
        (isImport(*message) && !room.log->standingOf(author.account).wasAdmin)) {
        row.origin = Origin::LostNotice;
        if (!hasSeen)
            m_timeline.addFromRoom(tx, std::move(row), room.view.id.toHex(), isNewsIn(room, entry));
        return;
    }
    row.json = json->view().toByteArray();
    row.unread = row.unread && !isImport(*message);
    row.lifetime = has(message->body, Expires) ? message->lifetime : 0s;
    row.expiresAt = row.lifetime > 0s ? written + row.lifetime : WallTime::zero();
    m_timeline.addFromRoom(tx, std::move(row), room.view.id.toHex(), isNewsIn(room, entry),
                           hasSeen ? nullptr : &*message);
    const auto* call = std::get_if<e2ee::CallBody>(&message->body);
    if (const auto ring = call != nullptr && isNewsIn(room, entry) ? messages.find(tag) : std::nullopt)
        m_noteCall(tx,
                   {room.view.id.toHex(), entry.author, author.name, call->fields, ring->row, message->time});
}

void RoomRows::addErased(Tx tx, const Room& room, StoredMessage row, WallTime time) {
    const store::Tag tag = tx.messages().tagOf(row.author, row.id);
    const auto id = store::soundValue(e2ee::MessageId::from(row.id));
    row.unread = false;
    if (isDeletionHere(tx, tag, row.conversation))
        row.json = e2ee::Message{id, row.lamport, time, e2ee::DeleteBody{id}}.toJson();
    else if (tx.messages().hasSeen(tag))
        return;
    else
        row.origin = Origin::LostNotice;
    m_timeline.addFromRoom(tx, std::move(row), room.view.id.toHex(), false);
}

void RoomRows::erase(Tx tx, Room& room, const RoomEntry& entry) {
    const protocol::AccountId& author = entry.people.front();
    const store::Tag tag = tx.messages().tagOf(author, entry.target);
    auto target = tx.messages().find(tag);
    if (target && target->conversation != room.conversation())
        return;
    m_amendments.applyInRoom(tx,
                             {.conversation = room.conversation(),
                              .targetAuthor = author,
                              .targetId = entry.target.toByteArray(),
                              .kind = store::AmendmentKind::Delete,
                              .actor = entry.author.account,
                              .actorName = RoomLogs::nameIn(tx, room, entry.author.account, &entry),
                              .id = entry.message.toByteArray()},
                             isNewsIn(room, entry));
    tx.rooms().eraseAbout(tag);
    removeGap(tx, gapOfEdits(entry.target));
    if (!target || target->origin != Origin::LostNotice)
        return;
    target->origin = author == m_context.account.address.account ? Origin::Sent : Origin::Received;
    addErased(tx, room, *target, entry.time);
}

void RoomRows::showMissingEdit(Tx tx, const Room& room, const RoomEntry& edit) {
    const store::Tag tag = tx.messages().tagOf(edit.author.account, edit.target);
    const auto target = tx.messages().find(tag);
    const bool isGone = target ? isDeleted(*target)
                               : tx.messages().hasSeen(tag) || isDeletionHere(tx, tag, room.conversation());
    const bool hasExpired =
        edit.lifetime > 0s && edit.time + edit.lifetime <= m_context.clock.now() + protocol::ServersClockLead;
    const bool isApplied =
        std::ranges::any_of(tx.amendments().of(tag, room.conversation()),
                            [](const auto& known) { return known.kind == store::AmendmentKind::Edit; }) &&
        !isNewsIn(room, edit);
    if (!isGone && !hasExpired && !isApplied)
        addGap(tx, room, gapOfEdits(edit.target), edit.lamport, isNewsIn(room, edit));
}

void RoomRows::showSignal(Tx tx, Room& room, const RoomEntry& entry) {
    const auto message = messageIn(entry.body.isEmpty() ? std::nullopt : room.keys.open(entry), entry);
    if (!message)
        return;
    const store::Peer author = m_logs.peerIn(tx, room, entry.author.account, &entry);
    const auto* edit = std::get_if<e2ee::EditBody>(&message->body);
    const auto* call = std::get_if<e2ee::CallBody>(&message->body);
    // The server erases an edit with the post that its header names.
    const bool amends = entry.kind == EntryType::Edit
                            ? edit != nullptr && edit->target == entry.target
                            : std::holds_alternative<e2ee::ReactionBody>(message->body) ||
                                  std::holds_alternative<e2ee::PinBody>(message->body) ||
                                  std::holds_alternative<e2ee::VoteBody>(message->body);
    if (author.blocked)
        return;
    if (call != nullptr && isNewsIn(room, entry) && entry.author != m_context.account.address)
        m_noteCall(tx, {room.view.id.toHex(), entry.author, author.name, call->fields, 0, message->time});
    if (!amends)
        return;
    store::StoredAmendment amendment = Amendments::toStored(author, *message);
    amendment.conversation = room.conversation();
    const store::Tag tag = tx.messages().tagOf(amendment.targetAuthor, amendment.targetId);
    const auto target = tx.messages().find(tag);
    const bool isGone =
        target ? isDeleted(*target) : entry.lifetime > 0s || isDeletionHere(tx, tag, room.conversation());
    // That of a post which disappears may wait only as long as any other does, or it would outlive it.
    if (isGone && !target && entry.lifetime > 0s && entry.time + entry.lifetime > m_context.clock.now())
        m_amendments.apply(tx, amendment, false);
    else if (isGone)
        tx.rooms().eraseAbout(tag);
    else
        m_amendments.applyInRoom(tx, amendment, isNewsIn(room, entry));
}

std::optional<Entry> RoomRows::noticeOf(Tx tx, Room& room, const RoomEntry& change) {
    Entry notice{.time = change.time};
    for (const protocol::AccountId& account : change.people) {
        // The list of members came before the key to their names, and the server may have yet to be asked.
        const QString name = RoomLogs::nameIn(tx, room, account);
        notice.subjects.append(name == placeholderName(account) ? RoomLogs::claimedNameIn(tx, room, account)
                                                                : name);
    }
    switch (change.kind) {
    case EntryType::Add: notice.kind = EntryKind::MembersAdded; break;
    case EntryType::Remove:
    case EntryType::Dismiss: notice.kind = EntryKind::MemberRemoved; break;
    case EntryType::Promote: notice.kind = EntryKind::AdminAdded; break;
    case EntryType::Demote: notice.kind = EntryKind::AdminRemoved; break;
    case EntryType::HandOver: notice.kind = EntryKind::OwnerChanged; break;
    case EntryType::Join:
    case EntryType::Leave:
        // In an open room these would drown what is said.
        if (!isOwn(change) && room.view.isRoomWith(protocol::OpenRoom))
            return std::nullopt;
        notice.kind = change.kind == EntryType::Join ? EntryKind::MemberJoined : EntryKind::MemberLeft;
        break;
    case EntryType::Configure:
        notice.kind = kindOfConfiguration(change);
        notice.lifetime = notice.kind == EntryKind::TimerSet ? change.lifetime : 0s;
        break;
    case EntryType::Create:
    case EntryType::Describe: {
        const QJsonObject body = room.bodyOf(change);
        const RoomDescription description = RoomDescription::fromJson(body);
        const QString changed = body["changed"_L1].toString();
        notice.kind = change.kind == EntryType::Create ? EntryKind::GroupCreated
                      : changed == "title"_L1          ? EntryKind::GroupRenamed
                      : changed == "topic"_L1          ? EntryKind::TopicChanged
                                                       : EntryKind::RoomConfigured;
        if (notice.kind != EntryKind::RoomConfigured)
            notice.text = notice.kind == EntryKind::TopicChanged ? description.topic : description.title;
        break;
    }
    default: return std::nullopt;
    }
    return notice;
}

void RoomRows::showChange(Tx tx, Room& room, const RoomEntry& change) {
    const protocol::AccountId& self = m_context.account.address.account;
    // Nobody has removed someone whom the team has put out.
    const protocol::AccountId author =
        change.kind == EntryType::Dismiss ? protocol::AccountId() : change.author.account;
    if (tx.messages().hasSeen(tx.messages().tagOf(author, rowIdOf(change.id))))
        return;
    const auto notice = noticeOf(tx, room, change);
    if (!notice)
        return;
    const bool concernsUser =
        std::ranges::count(change.people, self) > 0 && room.log->standingOf(self).origin != nullptr;
    m_timeline.addFromRoom(
        tx,
        {.conversation = room.conversation(),
         .lamport = change.lamport,
         .progress = store::Progress::Sent,
         .unread = concernsUser && !isOwn(change) &&
                   (isNewsIn(room, change) || room.log->standingOf(self).origin->id == change.id),
         .origin = Origin::RoomNotice,
         .author = author,
         .id = rowIdOf(change.id).toByteArray(),
         .authorName =
             author == protocol::AccountId() ? QString() : RoomLogs::nameIn(tx, room, author, &change),
         .json = encodeRoomNotice(*notice)},
        room.view.id.toHex(),
        room.view.membership != Membership::Visitor &&
            (concernsUser || isOwn(change) || isNewsIn(room, change)));
}

void RoomRows::addGap(Tx tx, const Room& room, const protocol::EntryId& entry, qint64 lamport, bool isNews) {
    if (!tx.messages().hasSeen(tx.messages().tagOf({}, entry.view().last(e2ee::MessageId::Size))))
        m_timeline.addFromRoom(tx,
                               {.conversation = room.conversation(),
                                .lamport = std::max<qint64>(lamport, 1),
                                .progress = store::Progress::Sent,
                                .unread = isNews,
                                .origin = Origin::LostNotice,
                                .id = entry.view().last(e2ee::MessageId::Size).toByteArray()},
                               room.view.id.toHex(), isNews);
}

void RoomRows::removeGap(Tx tx, const protocol::EntryId& entry) {
    if (const auto gap =
            tx.messages().find(tx.messages().tagOf({}, entry.view().last(e2ee::MessageId::Size))))
        m_timeline.remove(tx, *gap);
}

} // namespace sotto::core
