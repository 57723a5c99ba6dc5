// How RoomSync chooses the next request for a room.

#include "client/core/model/back_off.h"
#include "client/core/model/limits.h"
#include "client/core/rooms/room_sync.h"

namespace sotto::core {
namespace {

constexpr auto KeyPatience = 10s;
constexpr auto KeyPatiencePerReader = 50ms;
/// Each is four times the last. After them, the hourly listing asks.
constexpr int MostKeyWaits = 4;

} // namespace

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

} // namespace sotto::core
