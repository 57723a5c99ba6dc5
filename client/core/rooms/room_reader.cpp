#include "client/core/rooms/room_reader.h"

#include "client/core/model/limits.h"

namespace sotto::core {
namespace {

using RecordKind = store::RoomRecord::Kind;

/// Beside the admins and the user.
constexpr qsizetype SeatsInARoomsView = 50;
constexpr int MostForbiddenPerReview = 10'000;

} // namespace

RoomReader::RoomReader(const Context& context, RoomLogs& logs, RoomRows& rows, RoomKeyExchange& keys,
                       Changes& changes)
    : m_context(context), m_logs(logs), m_rows(rows), m_keys(keys), m_changes(changes),
      m_signers(context.crypto) {
    keys.onGain([this](Tx tx, Room& room) { review(tx, room); });
}

bool RoomReader::knowsSignersOf(Tx tx, const Room& room, const protocol::RoomPage& page) {
    return std::ranges::all_of(page.entries, [&](const RoomEntry& entry) {
        if (m_signers.has(entry.signer))
            return tx.rooms().has(tx.rooms().tagOf(room.conversation(), RecordKind::Signer, entry.signer));
        const auto signer = RoomLogs::signerOf(tx, room, entry.signer);
        return signer && m_signers.add(signer->deviceList);
    });
}

void RoomReader::verify(Tx tx, Room& room, protocol::RoomPage& page, bool isShown) {
    store::RoomStore records = tx.rooms();
    if (!page.signers.empty())
        m_signers.forgetIfMany();
    for (const protocol::RoomPage::Signer& signer : page.signers) {
        const auto hash = m_signers.add(signer.deviceList);
        if (!hash || std::ranges::count(page.entries, *hash, &RoomEntry::signer) == 0)
            continue;
        if (const store::Tag tag = records.tagOf(room.conversation(), RecordKind::Signer, *hash);
            !records.has(tag))
            records.save({.tag = tag,
                          .conversation = room.conversation(),
                          .kind = RecordKind::Signer,
                          .value = Writer()
                                       .bytes(signer.deviceList)
                                       .text(signer.name.left(protocol::MaxNameLength))
                                       .take()},
                         m_context.today());
    }
    const std::vector<bool> authentic = m_signers.authenticate(page.entries);
    protocol::RoomEntries sound;
    qint64 lamport = 0;
    for (std::size_t index = 0; index < authentic.size(); ++index) {
        RoomEntry& entry = page.entries[index];
        if (authentic[index] && entry.room == room.view.id) {
            lamport = std::max(lamport, entry.lamport);
            sound.push_back(std::move(entry));
        } else if (isShown &&
                   !records.has(records.tagOf(room.conversation(), RecordKind::Change, entry.id))) {
            // Its lamport is nobody's word.
            const qint64 highest = std::max(lamport, tx.conversations().lamportOf(room.conversation()));
            m_rows.addGap(tx, room, entry.id, std::min(entry.lamport, highest + 1), isNewsIn(room, entry));
            records.save({.tag = records.tagOf(room.conversation(), RecordKind::Wanted, entry.id),
                          .conversation = room.conversation(),
                          .kind = RecordKind::Wanted},
                         m_context.today());
        }
    }
    tx.conversations().advance(room.conversation(), lamport, 0);
    page.entries = std::move(sound);
}

void RoomReader::keep(Tx tx, Room& room, const RoomEntry& entry, bool mayFillGap) {
    store::RoomStore records = tx.rooms();
    store::RoomRecord record = RoomLogs::recordOf(tx, room.conversation(), entry);
    record.subject = RoomRows::subjectOf(tx, entry);
    const bool isNew = records.add(record, m_context.today());
    // What the server has lost of an entry, this device may still have.
    if (const auto earlier = !isNew && entry.body.isEmpty() ? records.find(record.tag) : std::nullopt)
        record.body = earlier->body;
    if (!isNew)
        records.save(record, m_context.today());
    if (isNew && mayFillGap &&
        records.remove(records.tagOf(room.conversation(), RecordKind::Wanted, entry.id)))
        m_rows.removeGap(tx, entry.id);
    if (entry.author == m_context.account.address) {
        records.remove(records.tagOf(room.conversation(), RecordKind::Draft, entry.message));
        if (entry.place > room.cursor.place)
            room.cursor.lastOwn = {entry.id, entry.place};
    }
}

bool RoomReader::storeChanges(Tx tx, Room& room, const protocol::RoomEntries& entries) {
    protocol::RoomEntries added;
    for (const RoomEntry& entry : entries) {
        const RoomEntry* known = entry.isChange() ? room.log->find(entry.id) : nullptr;
        if (!entry.isChange() ||
            (known != nullptr && known->place == entry.place && known->storedAt == entry.storedAt))
            continue;
        keep(tx, room, entry, true);
        m_logs.forget(room);
        room.log->add(entry);
        if (known == nullptr)
            added.push_back(entry);
    }
    room.cursor.changeCount = std::ssize(room.log->changes());
    if (added.empty())
        return false;
    m_keys.unwrap(tx, room, added);
    for (const RoomEntry& change : added) {
        if (change.author == m_context.account.address)
            m_keys.distribute(tx, room, change);
    }
    return true;
}

void RoomReader::storeAndShow(Tx tx, Room& room, const protocol::RoomEntries& entries) {
    const e2ee::RoomLog::Standing own = room.log->standingOf(m_context.account.address.account);
    const bool hasGaps = !tx.rooms().from(room.conversation(), RecordKind::Wanted, 0, 1).empty();
    for (const RoomEntry& entry : entries) {
        if (room.view.membership == Membership::Out && own.outAt > 0 && entry.place > own.outAt)
            break;
        if (!entry.isChange())
            keep(tx, room, entry, hasGaps);
        showOrHold(tx, room, entry, RoomRows::Source::Served);
    }
}

void RoomReader::showOrHold(Tx tx, Room& room, const RoomEntry& entry, RoomRows::Source source) {
    const bool isForbidden = !entry.isChange() && !room.log->allows(entry);
    if (!isForbidden && m_rows.show(tx, room, entry, source))
        return;
    // What is forbidden waits under the room's id: the team's record of a new colleague may come after their
    // first post, and a restore can change the order of places.
    tx.rooms().lock(tx.rooms().tagOf(room.conversation(), RecordKind::Change, entry.id),
                    isForbidden ? room.view.id.view() : entry.key.view());
    if (!isForbidden && !room.log->hasKey(entry.key))
        room.cursor.missingKey = entry.key;
}

void RoomReader::noteNames(Tx tx, Room& room, const protocol::RoomEntries& entries) {
    store::RoomStore records = tx.rooms();
    const RoomCursor& cursor = room.cursor;
    QSet<protocol::EntryId> met;
    for (const RoomEntry& entry : entries)
        met.insert(entry.id);
    for (const RoomEntry& entry : entries) {
        for (const RoomEntry::Named& named : {entry.previous, entry.seen}) {
            // One of the same request had no place yet.
            const qint64 place = named.place > 0 ? named.place : entry.place - 1;
            const bool canBeChecked = place >= cursor.checkedFrom || cursor.checkedFrom == cursor.oldest;
            if (named.id == protocol::EntryId() || met.contains(named.id) || !canBeChecked ||
                room.log->standingOf(entry.author.account).origin == nullptr)
                continue;
            met.insert(named.id);
            const store::Tag wanted = records.tagOf(room.conversation(), RecordKind::Wanted, named.id);
            if (!records.has(records.tagOf(room.conversation(), RecordKind::Change, named.id)) &&
                !records.has(wanted))
                records.save(
                    {.tag = wanted,
                     .conversation = room.conversation(),
                     .kind = RecordKind::Wanted,
                     .place = std::max<qint64>(place, 1),
                     .value =
                         Writer().raw(named.id).u64(entry.lamport - 1).flag(isNewsIn(room, entry)).take()},
                    m_context.today());
        }
    }
}

void RoomReader::showMissing(Tx tx, Room& room) {
    for (store::RoomRecords page;
         !(page = tx.rooms().from(room.conversation(), RecordKind::Wanted,
                                  std::max<qint64>(room.cursor.checkedFrom, 1), MaxBatch))
              .empty();) {
        for (const store::RoomRecord& wanted : page) {
            Reader reader(wanted.value);
            const auto id = reader.fixed<protocol::EntryId>();
            const auto lamport = static_cast<qint64>(reader.u64());
            m_rows.addGap(tx, room, id, lamport, reader.flag());
            tx.rooms().setPlace(wanted.tag, 0);
        }
    }
}

bool RoomReader::takeNewer(Tx tx, Room& room, protocol::RoomPage page, qint64 reached,
                           const QByteArray& mark) {
    const bool isReading = room.cursor.isReading;
    verify(tx, room, page, isReading);
    const bool hasChanged = storeChanges(tx, room, page.entries);
    if (hasChanged)
        followRoster(tx, room);
    // A key from the team may have begun the reading, further back.
    if (isReading == room.cursor.isReading) {
        if (isReading) {
            storeAndShow(tx, room, page.entries);
            noteNames(tx, room, page.entries);
            showMissing(tx, room);
        }
        room.cursor.place = reached;
        room.cursor.mark = mark;
    }
    if (room.log->hasKey(room.cursor.missingKey))
        room.cursor.missingKey = {};
    if (hasChanged || std::ranges::any_of(page.entries, &RoomEntry::isChange))
        review(tx, room);
    else
        RoomLogs::saveCursor(tx, room.conversation(), room.cursor);
    return hasChanged;
}

bool RoomReader::takeChanges(Tx tx, Room& room, protocol::RoomPage page) {
    verify(tx, room, page, false);
    const bool hasChanged = storeChanges(tx, room, page.entries);
    if (room.log->hasKey(room.cursor.missingKey))
        room.cursor.missingKey = {};
    review(tx, room);
    return hasChanged;
}

void RoomReader::takeOlder(Tx tx, Room& room, protocol::RoomPage page) {
    RoomCursor& cursor = room.cursor;
    const qint64 oldest =
        page.entries.empty() || room.hasCleared(page.entries.front())
            ? 1
            : std::clamp<qint64>(page.entries.front().place, 1, std::max<qint64>(cursor.oldest - 1, 1));
    verify(tx, room, page, true);
    storeChanges(tx, room, page.entries);
    storeAndShow(tx, room, page.entries);
    if (cursor.checkedFrom == cursor.oldest)
        cursor.checkedFrom = oldest;
    cursor.oldest = oldest;
    cursor.wantsPage = false;
    noteNames(tx, room, page.entries);
    showMissing(tx, room);
    if (room.view.room.value().hasOlder != (oldest > 1) ||
        std::ranges::any_of(page.entries, &RoomEntry::isChange))
        review(tx, room);
    else
        RoomLogs::saveCursor(tx, room.conversation(), cursor);
}

std::optional<Membership> RoomReader::membershipIn(Tx tx, Room& room) {
    const std::optional<Membership> before = room.view.membership;
    const e2ee::RoomLog::Standing own = room.log->standingOf(m_context.account.address.account);
    if (!own.isIn)
        return room.view.isOpen() ? Membership::Out : before;
    if (room.view.isOpen())
        return before;
    const store::Peer adder = m_logs.peerIn(tx, room, own.origin->author.account, own.origin);
    if (adder.blocked)
        return before;
    const bool isTrusted =
        adder.standing == store::Standing::Self ||
        (adder.standing == store::Standing::Pinned && adder.relation == store::Relation::Accepted);
    return isTrusted ? Membership::Member : Membership::Invited;
}

void RoomReader::followRoster(Tx tx, Room& room) {
    const e2ee::RoomLog::State& state = room.log->state();
    if (state.description == nullptr)
        return;
    GroupView& view = room.view;
    view.membership = membershipIn(tx, room);
    view.owner = state.roster.owner;
    view.room.value().flags = state.flags;
    view.room->memberCount = static_cast<int>(state.roster.seats.size());
    view.seats.clear();
    for (qsizetype index = 0; view.membership && index < std::ssize(state.roster.seats); ++index) {
        const e2ee::Seat& seat = state.roster.seats[index];
        const protocol::AccountId& account = seat.person.account;
        if (index < SeatsInARoomsView || seat.isAdmin() || account == m_context.account.address.account)
            view.seats.push_back({{account, m_logs.peerIn(tx, room, account).name}, seat.isAdmin()});
    }
}

void RoomReader::review(Tx tx, Room& room) {
    GroupView& view = room.view;
    RoomCursor& cursor = room.cursor;
    const e2ee::RoomLog::State& state = room.log->state();
    cursor.teamSize = room.log->team().size;
    followRoster(tx, room);
    if (state.description == nullptr) {
        m_logs.save(tx, room);
        return;
    }
    if (const RoomDescription description = room.description(); !description.title.isEmpty()) {
        view.title = description.title;
        view.room.value().topic = description.topic;
        view.room->pictureRevision = description.picture.isEmpty() ? 0 : state.description->lamport;
    }
    for (const store::RoomRecord& record : tx.rooms().unlock(view.id, MostForbiddenPerReview)) {
        if (const RoomEntry entry = m_logs.entryOf(record); entry.room == view.id)
            showOrHold(tx, room, entry, RoomRows::Source::Held);
    }
    // No row sets a room's timer.
    store::Conversation conversation = tx.conversations().get(room.conversation());
    conversation.timer = state.configuration->lifetime;
    conversation.timerSetAt = protocol::MaxJsonInteger;
    tx.conversations().update(conversation);

    const e2ee::RoomLog::Standing own = room.log->standingOf(m_context.account.address.account);
    if (view.isOpen() && !cursor.isReading && own.origin != nullptr) {
        if (!m_rows.show(tx, room, *own.origin, RoomRows::Source::Held))
            tx.rooms().lock(tx.rooms().tagOf(room.conversation(), RecordKind::Change, own.origin->id),
                            own.origin->key);
        if (view.membership == Membership::Member && own.origin->place > 0) {
            cursor.place = own.origin->place;
            cursor.mark = own.origin->mark();
            cursor.forgetHistory();
            cursor.isReading = true;
        }
    }
    if (view.membership != Membership::Member && (own.outAt == 0 || cursor.place >= own.outAt))
        cursor.isReading = false;
    view.room.value().hasOlder = cursor.oldest > 1 && view.membership != Membership::Out;
    view.room->awaitsKey = firstLackingKey(room) == state.key && state.key != nullptr;
    m_logs.save(tx, room);
    if (view.membership)
        m_changes.noteGroup(tx, view.id.toHex());
}

void RoomReader::visit(Tx tx, Room& room) {
    if (room.view.isOpen())
        return;
    room.view.membership = Membership::Visitor;
    room.cursor.forgetHistory();
    review(tx, room);
}

void RoomReader::rewind(Tx tx, Room& room, qint64 places) {
    RoomCursor& cursor = room.cursor;
    Reader mark(cursor.mark);
    mark.fixed<protocol::EntryId>();
    cursor.quietUntil = std::max(cursor.quietUntil, WallTime(mark.u64() % protocol::MaxJsonInteger));
    const auto earlier = tx.rooms().entryUpTo(room.conversation(), cursor.place - places);
    cursor.place = earlier ? earlier->place : 0;
    cursor.mark = earlier ? m_logs.entryOf(*earlier).mark() : QByteArray();
    for (qint64* place : {&cursor.oldest, &cursor.checkedFrom, &cursor.newsFrom})
        *place = std::min(*place, cursor.place + 1);
    tx.rooms().displace(room.conversation(), cursor.place);
    m_logs.reload(tx, room);
    m_logs.save(tx, room);
}

} // namespace sotto::core
