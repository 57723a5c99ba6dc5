#include "client/core/rooms/room_sync.h"

#include "client/core/model/back_off.h"
#include "client/core/model/limits.h"
#include "client/core/rooms/key_freshness.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr std::chrono::seconds RoomPollInterval = 1h;
/// Where a notice may get lost.
constexpr std::chrono::seconds ClusterPollInterval = 60s;
constexpr auto KeyPatience = 10s;
constexpr auto KeyPatiencePerReader = 50ms;
/// Each is four times the last. After them, the hourly listing asks.
constexpr int MostKeyWaits = 4;

} // namespace

RoomSync::RoomSync(const Context& context, Parts parts, Changes& changes)
    : m_context(context), m_parts(std::move(parts)), m_changes(changes),
      m_retries(std::make_unique<QObject>()) {
    m_next.setSingleShot(true);
    m_bulkEnd.setSingleShot(true);
    connect(&m_bulkEnd, &QTimer::timeout, this, [this] { m_context.profile.setBulk(false); });
    connect(&m_next, &QTimer::timeout, this, &RoomSync::run);
    connect(&m_poll, &QTimer::timeout, this, [this] {
        m_mustList = m_isRoutine = true;
        m_next.start();
    });
    connect(&m_parts.session, &Session::wentOffline, this, &RoomSync::reset);
    connect(&m_parts.session, &Session::eventReceived, this, &RoomSync::takeEvent);
    connect(&m_parts.team, &TeamSync::caughtUp, &m_next, qOverload<>(&QTimer::start));
    connect(&m_parts.drafts, &RoomDrafts::filled, this, &RoomSync::wake);
    connect(&changes, &Changes::teamChanged, this, &RoomSync::followTeam);
    connect(&changes, &Changes::accountChanged, this, &RoomSync::wakeAll);
    connect(&changes, &Changes::groupChanged, this, [this](const QString& name) {
        if (isRoomId(name))
            wake(RoomId::fromHex(name).value());
    });
    m_parts.keys.onDemand([this](const RoomId& room, const protocol::EntryId& change) {
        m_lanes[room].demanded.insert(change);
        wake(room);
    });
    m_parts.writer.onRefusal([this](const RoomId& room, const Error& cause) {
        if (m_refusals.insert_or_assign(room, cause).second || cause.code != ErrorCode::NotInGroup)
            QTimer::singleShot(0, &m_changes, [this, cause] { Q_EMIT m_changes.problem(cause); });
    });
}

void RoomSync::noteMailboxRead() {
    m_hasReadMailbox = true;
    m_next.start();
}

/// Every device does this for each of the team's records, and a listing is as long as the team is large.
void RoomSync::followTeam() {
    using Facts = std::shared_ptr<const e2ee::TeamFacts>;
    const auto read =
        m_context.profile.read([this](Tx tx) -> Result<Facts> { return m_parts.logs.team(tx); });
    const Facts now = read ? *read : nullptr;
    const Facts before = std::exchange(m_team, now);
    const auto listedBy = [](const Facts& team) {
        return std::tuple(team->keyRoom, team->isGuest, team->removalCount, team->out.size(),
                          team->colleagues.contains(team->user), team->admins.contains(team->user));
    };
    const WallTime time = m_context.clock.now();
    // Whoever has not adopted the team learns of a removal only from the listing.
    if (!before || !now || !now->isKnown || listedBy(before) != listedBy(now)) {
        m_mustList = true;
        m_next.start();
    } else if (before->colleagues != now->colleagues || before->admins != now->admins ||
               closuresOf(*before, time) != closuresOf(*now, time)) {
        wakeAll();
    } else if (m_lanes.contains(m_keyRoom)) {
        wake(m_keyRoom);
    }
}

void RoomSync::wakeAll() {
    for (const auto& [id, lane] : m_lanes)
        wake(id);
}

void RoomSync::reset() {
    const auto lanes = std::exchange(m_lanes, {});
    const auto browsers = std::exchange(m_browsers, {});
    m_serversMark.reset();
    m_queue.clear();
    m_awaitingKeys.clear();
    m_poll.stop();
    m_retries = std::make_unique<QObject>();
    m_hasReadMailbox = m_caughtUp = m_busy = false;
    m_mustList = m_isRoutine = true;
    for (const auto& done : browsers)
        done(ErrorCode::Disconnected);
    for (const auto& [id, lane] : lanes) {
        for (const Callback<bool>& done : lane.wantOlder)
            done(ErrorCode::Disconnected);
    }
}

std::optional<Error> RoomSync::holdUp(const RoomId& room) const {
    const auto lane = m_lanes.find(room);
    return lane != m_lanes.end() ? lane->second.holdUp : std::nullopt;
}

std::optional<Error> RoomSync::takeRefusal(const RoomId& room) {
    auto refusal = m_refusals.extract(room);
    return refusal ? std::optional(refusal.mapped()) : std::nullopt;
}

void RoomSync::browse(Callback<QList<RoomId>> done) {
    if (!m_parts.session.isOnline()) {
        QTimer::singleShot(0, this, [done] { done(ErrorCode::Disconnected); });
        return;
    }
    m_browsers.push_back(std::move(done));
    m_mustList = true;
    m_next.start();
}

void RoomSync::fetchOlder(const RoomId& room, int count, Callback<bool> done) {
    if (!m_parts.session.isOnline()) {
        QTimer::singleShot(0, this, [done] { done(ErrorCode::Disconnected); });
        return;
    }
    Lane& lane = m_lanes[room];
    lane.olderCount = std::max(lane.olderCount, count);
    lane.wantOlder.push_back(std::move(done));
    wake(room);
}

void RoomSync::wake(const RoomId& room) {
    if (!m_parts.session.isOnline() || std::exchange(m_lanes[room].isQueued, true))
        return;
    // Every open room's key hangs on the team's.
    m_queue.insert(room == m_keyRoom ? m_queue.begin() : m_queue.end(), room);
    m_next.start();
}

void RoomSync::markDue(const RoomId& id) {
    m_lanes[id].isDue = true;
    wake(id);
}

bool RoomSync::write(const std::function<void(store::Transaction<>)>& change) {
    const auto written = m_context.profile.writeOnce([&](Tx tx) -> Result<> {
        if (const auto mark = std::exchange(m_serversMark, std::nullopt))
            m_parts.session.saveMark(tx, *mark);
        change(tx);
        return {};
    });
    if (!written)
        m_parts.session.fail(written.error());
    return static_cast<bool>(written);
}

void RoomSync::request(QLatin1StringView op, const QJsonObject& fields,
                       const Callback<QJsonObject>& answered) {
    m_busy = true;
    m_parts.session.request(op, fields, [this, answered](const Result<QJsonObject>& reply) {
        if (reply.is(ErrorCode::Disconnected))
            return;
        m_busy = false;
        answered(reply);
        m_next.start();
    });
}

void RoomSync::run() {
    if (m_busy || !m_hasReadMailbox || !m_parts.team.isCaughtUp())
        return;
    if (std::exchange(m_mustList, false)) {
        m_listed.clear();
        m_open.clear();
        list({});
        return;
    }
    while (!m_busy && !m_queue.empty()) {
        const RoomId id = m_queue.front();
        m_queue.pop_front();
        m_lanes[id].isQueued = false;
        step(id);
    }
    if (m_parts.session.isOnline())
        announce();
}

void RoomSync::announce() {
    const bool isLevel = std::ranges::none_of(
        m_lanes, [](const auto& lane) { return lane.second.isDue && !lane.second.holdUp; });
    if (isLevel && isIdle()) {
        for (const auto& done : std::exchange(m_browsers, {}))
            done(m_open);
    }
    if (isLevel && !std::exchange(m_caughtUp, true))
        Q_EMIT caughtUp();
    if (isIdle())
        Q_EMIT idle();
}

void RoomSync::list(const QString& after) {
    request(protocol::op::Rooms, {{u"after"_s, after}}, [this, after](const Result<QJsonObject>& reply) {
        m_poll.start(reply && !reply->value("poll"_L1).toBool() ? RoomPollInterval : ClusterPollInterval);
        if (!reply)
            return;
        const QString next = reply->value("next"_L1).toString();
        const bool taken = write([&](Tx tx) {
            takeListing(tx, reply->value("rooms"_L1).toArray());
            if (next <= after)
                finishListing(tx);
        });
        if (taken && next > after)
            list(next);
    });
}

void RoomSync::takeListing(Tx tx, const QJsonArray& rooms) {
    const auto team = m_parts.logs.team(tx);
    m_keyRoom = team->keyRoom;
    const bool isNewColleague = m_context.account.isPrimary() &&
                                team->colleagues.contains(m_context.account.address.account) &&
                                tx.settings().get(DefaultRoomsSetting).size() == 0;
    for (const auto& row : rooms) {
        const QJsonObject fields = row.toObject();
        const auto id = RoomId::fromHex(fields["room"_L1].toString());
        if (!id || !protocol::isRoomId(*id))
            continue;
        const int flags = fields["flags"_L1].toInt();
        const bool isOpen = (flags & protocol::OpenRoom) != 0 && team->isKnown;
        m_listed.insert(*id);
        if (isOpen)
            m_open.append(*id);
        const bool startsThere =
            isOpen && isNewColleague &&
            (flags & (protocol::DefaultRoom | protocol::ArchivedRoom)) == protocol::DefaultRoom;
        if (startsThere)
            m_parts.drafts.add(tx, m_parts.logs.findOrAdd(tx, *id).view, {RoomEntry::Kind::Join});
        const auto view = GroupView::find(tx, *id);
        const bool matters =
            fields["member"_L1].toBool() || *id == m_keyRoom || startsThere ||
            (isOpen && !m_browsers.empty()) ||
            (view && (view->isOpen() ||
                      !tx.rooms().from(view->conversation, store::RoomRecord::Kind::Draft, 0, 1).empty()));
        if (!matters)
            continue;
        Lane& lane = m_lanes[*id];
        lane.isDue =
            lane.isDue || protocol::fromBase64(fields["mark"_L1]) !=
                              (view ? RoomLogs::cursorOf(tx, view->conversation).mark : QByteArray());
        lane.isRoutine = lane.isRoutine || m_isRoutine;
        lane.duties.gone.clear();
        for (const auto& account : fields["gone"_L1].toArray())
            lane.duties.gone.insert(
                protocol::AccountId::fromHex(account.toString()).value_or(protocol::AccountId()));
        wake(*id);
    }
}

void RoomSync::finishListing(Tx tx) {
    if (m_listed.contains(m_keyRoom) && m_context.account.isPrimary() &&
        tx.settings().get(DefaultRoomsSetting).size() == 0)
        tx.settings().set(DefaultRoomsSetting, "yes");
    if (!std::exchange(m_isRoutine, false))
        return;
    for (const store::Conversation& conversation : tx.conversations().all()) {
        const auto view =
            isRoomId(conversation.name) ? GroupView::named(tx, conversation.name) : ErrorCode::UnknownGroup;
        if (!view || !view->isOpen() || m_listed.contains(view->id))
            continue;
        // Either the server has lost it, or it has yet to be created.
        m_lanes[view->id].isDue = true;
        wake(view->id);
    }
}

void RoomSync::takeEvent(const QString& event, const QJsonObject& fields) {
    if (event == protocol::event::RoomsChanged) {
        m_mustList = true;
        m_next.start();
    }
    const auto id =
        event == protocol::event::RoomGrew ? RoomId::fromHex(fields["room"_L1].toString()) : std::nullopt;
    if (!id || !m_lanes.contains(*id))
        return;
    const auto page = protocol::RoomPage::fromJson(m_context.crypto, fields);
    bool isTaken = false;
    if (page && !page->entries.empty() && !m_lanes[*id].isDue && !m_lanes[*id].rereadFrom) {
        const RoomEntry& last = page->entries.back();
        write([&](Tx tx) {
            auto room = m_parts.logs.find(tx, *id);
            if (!room || page->entries.front().place != room->cursor.place + 1 ||
                !m_parts.reader.knowsSignersOf(tx, *room, *page))
                return;
            if (m_parts.reader.takeNewer(tx, *room, *page, last.place, last.mark()))
                m_parts.unpark(tx, *id);
            isTaken = room->cursor.place == last.place;
        });
    }
    if (!isTaken)
        markDue(*id);
    else if (page->entries.back().isChange())
        wake(*id);
}

void RoomSync::step(const RoomId& id) {
    std::function<void()> start;
    const bool planned = write([&](Tx tx) {
        Room room = m_parts.logs.findOrAdd(tx, id);
        start = plan(tx, room, m_lanes[id]);
    });
    if (planned && start)
        start();
}

void RoomSync::upkeep(Tx tx, Room& room, Lane& lane) {
    RoomCursor& cursor = room.cursor;
    const bool mustBegin = room.view.membership == Membership::Member && !cursor.isReading &&
                           room.log->state().description != nullptr;
    if (mustBegin || cursor.teamSize != room.log->team().size) {
        const qint64 before = cursor.place;
        m_parts.reader.review(tx, room);
        lane.isDue = lane.isDue || cursor.place != before;
        m_parts.unpark(tx, room.view.id);
        room = m_parts.logs.findOrAdd(tx, room.view.id);
    }
    // An unlinked device may be a thief's, and has every key so far.
    const qint64 dropped = m_context.self(tx).devices.droppedCount();
    if (cursor.droppedDevices < dropped && m_context.account.isPrimary()) {
        cursor.droppedDevices = dropped;
        RoomLogs::saveCursor(tx, room.conversation(), cursor);
        const bool followsTeamKey = room.view.isRoomWith(protocol::OpenRoom) &&
                                    room.log->team().colleagues.contains(m_context.account.address.account);
        if (room.log->isKeyRoom() ? room.log->state().key != nullptr : room.view.isOpen() && !followsTeamKey)
            m_parts.drafts.add(tx, room.view, {.kind = RoomEntry::Kind::Key, .insists = true});
    }
    if (lane.isDue || lane.rereadFrom)
        return;
    if (room.log->isKeyRoom() || room.view.isOpen())
        chaseKeys(tx, room, lane);
    if (!std::exchange(lane.isRoutine, false))
        return;
    if (const qint64 last =
            tx.rooms().removeContentBefore(room.conversation(), m_context.today() - MemoryDays);
        last > 0) {
        cursor.checkedFrom = std::max(cursor.checkedFrom, last + 1);
        RoomLogs::saveCursor(tx, room.conversation(), cursor);
    }
}

/// A key that is new to this connection is probably on its way, and takes the longer the more people get it.
/// Those who are asked may not have it yet either.
void RoomSync::chaseKeys(Tx tx, Room& room, Lane& lane) {
    const bool isOverdue = std::exchange(lane.isKeyOverdue, false);
    if (firstLackingKey(room) == nullptr) {
        lane.keyWaits = 0;
        return;
    }
    if (isOverdue || lane.isRoutine)
        m_parts.keys.askIfLacking(tx, room, isOverdue);
    if (lane.keyWaits >= MostKeyWaits || std::exchange(lane.expectsKey, true))
        return;
    const qsizetype readers = room.log->isKeyRoom() ? room.log->team().colleagues.size()
                                                    : std::ssize(room.log->state().roster.seats);
    const auto wait = (KeyPatience + readers * KeyPatiencePerReader) * (1 << (2 * lane.keyWaits++));
    QTimer::singleShot(wait, m_retries.get(), [this, id = room.view.id] {
        m_lanes[id].expectsKey = false;
        m_lanes[id].isKeyOverdue = true;
        wake(id);
    });
}

void RoomSync::lookForChanges(Tx tx, Room& room, Lane& lane) {
    const bool lacksSome = std::ssize(room.log->changes()) < room.cursor.changeCount ||
                           !room.log->state().missing.empty() || room.cursor.missingKey != crypto::Digest();
    if (!lacksSome || lane.isDue || lane.rereadFrom)
        return;
    if (!std::exchange(lane.hasReread, true)) {
        lane.rereadFrom = 0;
        lane.rereadMark.clear();
    } else if (!std::exchange(lane.hasAsked, true)) {
        m_parts.keys.askForChanges(tx, room);
        QTimer::singleShot(backOff(m_context.crypto, lane.rereads++, 2s, 1h), m_retries.get(),
                           [this, id = room.view.id] {
                               m_lanes[id].hasReread = m_lanes[id].hasAsked = false;
                               wake(id);
                           });
    }
}

std::function<void()> RoomSync::plan(Tx tx, Room& room, Lane& lane) {
    const RoomId id = room.view.id;
    lookForChanges(tx, room, lane);
    upkeep(tx, room, lane);
    const RoomCursor& cursor = room.cursor;

    if (lane.rereadFrom)
        return
            [this, id, from = *lane.rereadFrom, mark = lane.rereadMark] { readNewer(id, from, mark, true); };
    if (lane.isDue)
        return [this, id, cursor] { readNewer(id, cursor.place, cursor.mark, !cursor.isReading); };

    for (const store::Tag& tag : std::exchange(lane.returned, {})) {
        if (const auto record = tx.rooms().find(tag); record && record->place < 0)
            tx.rooms().setPlace(tag, 0);
    }
    if (const auto lost = lane.holdUp ? std::nullopt : m_parts.writer.nextLost(tx, room))
        return [this, id, lost] { putBack(id, *lost); };
    if (!lane.demanded.empty())
        return [this, id,
                again = RoomWriter::repeat(tx, room, lane.demanded.extract(lane.demanded.begin()).value())] {
            putBack(id, again);
        };
    std::function<void()> readHistory;
    if (cursor.wantsPage || !lane.wantOlder.empty()) {
        const bool mayRead =
            room.view.membership == Membership::Member || room.view.membership == Membership::Visitor;
        if (mayRead || !lane.wantOlder.empty())
            readHistory = [this, id, before = mayRead ? cursor.oldest : 0] { readOlder(id, before); };
    }
    const auto next = lane.holdUp || awaitKey(tx, room, lane) ? std::optional<RoomSubmission>()
                                                              : m_parts.writer.next(tx, room, lane.duties);
    if (!next)
        hold(id, next.error());
    if (!next || !*next)
        return readHistory;
    const RoomSubmission& submission = **next;
    const auto target =
        submission.first().room == id ? std::nullopt : GroupView::find(tx, submission.first().room);
    return [this, id, submission,
            known = target ? RoomLogs::cursorOf(tx, target->conversation).place : cursor.place] {
        append(id, submission, known);
    };
}

void RoomSync::hold(const RoomId& id, const Error& cause) {
    Lane& lane = m_lanes[id];
    if (std::exchange(lane.holdUp, cause))
        return;
    if (lane.failures == 0)
        QTimer::singleShot(0, &m_changes, [this, cause] { Q_EMIT m_changes.problem(cause); });
    QTimer::singleShot(backOff(m_context.crypto, lane.failures++, 1s, 30s), m_retries.get(), [this, id] {
        m_lanes[id].holdUp.reset();
        m_lanes[id].setbacks = 0;
        markDue(id);
    });
}

} // namespace sotto::core
