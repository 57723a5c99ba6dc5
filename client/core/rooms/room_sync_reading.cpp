// How RoomSync fetches the pages of a log.

#include "client/core/rooms/room_sync.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr int FirstRoomPage = 100;
constexpr qsizetype PagesPerCommit = 16;
constexpr auto BulkLingers = 10s;

} // namespace

void RoomSync::readNewer(const RoomId& id, qint64 after, const QByteArray& mark, bool changesOnly,
                         Replies earlier) {
    const QJsonObject fields{{u"room"_s, id.toHex()},
                             {u"after"_s, after},
                             {u"mark"_s, protocol::toBase64(mark)},
                             {u"changes"_s, changesOnly}};
    request(protocol::op::RoomRead, fields,
            [this, id, after, changesOnly, earlier = std::move(earlier)](const Result<QJsonObject>& reply) {
                if (!reply) {
                    takeReadError(id, reply.error());
                    return;
                }
                Replies replies = earlier;
                replies.append({after, *reply});
                if (!changesOnly && reply->value("more"_L1).toBool() && replies.size() < PagesPerCommit) {
                    expectBulk();
                    readNewer(id, protocol::naturalNumber(reply->value("reached"_L1)),
                              protocol::fromBase64(reply->value("mark"_L1)), false, replies);
                    return;
                }
                write([&](Tx tx) {
                    for (const auto& [from, page] : std::as_const(replies)) {
                        const RoomCursor cursor = m_parts.logs.findOrAdd(tx, id).cursor;
                        if (!m_lanes[id].rereadFrom &&
                            (from != cursor.place || changesOnly == cursor.isReading))
                            break;
                        takeNewer(tx, id, page);
                    }
                });
                wake(id);
            });
}

void RoomSync::takeReadError(const RoomId& id, const Error& cause) {
    Lane& lane = m_lanes[id];
    lane.isDue = false;
    lane.rereadFrom.reset();
    if (cause.code != ErrorCode::UnknownGroup) {
        hold(id, cause);
        return;
    }
    // It has lost the room, or the user's addition.
    write([&](Tx tx) {
        Room room = m_parts.logs.findOrAdd(tx, id);
        if (room.cursor.place > 0 && !std::exchange(lane.hasReturnedAll, true))
            m_parts.reader.rewind(tx, room, room.cursor.place);
    });
    wake(id);
}

/// Rows are found by random tags, so many new ones touch every page of their indexes.
void RoomSync::expectBulk() {
    if (!m_bulkEnd.isActive())
        m_context.profile.setBulk(true);
    m_bulkEnd.start(BulkLingers);
}

void RoomSync::takeNewer(Tx tx, const RoomId& id, const QJsonObject& reply) {
    Lane& lane = m_lanes[id];
    Room room = m_parts.logs.findOrAdd(tx, id);
    const auto page = protocol::RoomPage::fromJson(m_context.crypto, reply);
    const qint64 from = lane.rereadFrom.value_or(room.cursor.place);
    const qint64 reached = protocol::naturalNumber(reply["reached"_L1]);
    const QByteArray mark = protocol::fromBase64(reply["mark"_L1]).left(RoomEntry().mark().size());
    const bool hasMore = reply["more"_L1].toBool() && reached > from;
    if (reply["went_back"_L1].toBool() && from > 0) {
        lane.isDue = true;
        if (!std::exchange(lane.rereadFrom, std::nullopt))
            m_parts.reader.rewind(
                tx, room,
                std::exchange(lane.rewindBy, std::min(2 * lane.rewindBy, protocol::MaxJsonInteger)));
        return;
    }
    if (!page || reached < from) {
        lane.isDue = false;
        lane.rereadFrom.reset();
        hold(id, {ErrorCode::Malformed, {}});
        return;
    }
    bool hasChanged = false;
    if (lane.rereadFrom) {
        hasChanged = m_parts.reader.takeChanges(tx, room, *page);
        lane.rereadFrom = hasMore ? std::optional(reached) : std::nullopt;
        lane.rereadMark = mark;
    } else {
        hasChanged = m_parts.reader.takeNewer(tx, room, *page, reached, mark);
        lane.isDue = hasMore || room.cursor.place != reached;
        lane.rewindBy = 1;
    }
    if (hasChanged)
        m_parts.unpark(tx, id);
}

void RoomSync::readOlder(const RoomId& id, qint64 before) {
    const auto finish = [waiting = std::exchange(m_lanes[id].wantOlder, {})](const Result<bool>& outcome) {
        for (const Callback<bool>& done : waiting)
            done(outcome);
    };
    const int count = std::max(std::exchange(m_lanes[id].olderCount, 0), FirstRoomPage);
    if (before <= 1) {
        write([&](Tx tx) {
            if (Room room = m_parts.logs.findOrAdd(tx, id); room.cursor.wantsPage && before == 1)
                m_parts.reader.takeOlder(tx, room, {});
        });
        finish(false);
        return;
    }
    m_busy = true;
    const QJsonObject fields{{u"room"_s, id.toHex()}, {u"before"_s, before}, {u"count"_s, count}};
    m_parts.session.request(
        protocol::op::RoomRead, fields, [this, id, before, finish](const Result<QJsonObject>& reply) {
            if (reply.is(ErrorCode::Disconnected)) {
                finish(reply.error());
                return;
            }
            m_busy = false;
            m_next.start();
            const auto page = reply ? protocol::RoomPage::fromJson(m_context.crypto, *reply) : std::nullopt;
            Result<bool> outcome = reply ? ErrorCode::Malformed : reply.error().code;
            const bool taken = page && write([&](Tx tx) {
                                   Room room = m_parts.logs.findOrAdd(tx, id);
                                   if (room.cursor.oldest == before)
                                       m_parts.reader.takeOlder(tx, room, *page);
                                   outcome = room.cursor.oldest > 1;
                               });
            if (taken)
                wake(id);
            finish(page && !taken ? ErrorCode::Disconnected : outcome);
        });
}

} // namespace sotto::core
