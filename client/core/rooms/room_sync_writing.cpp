// How RoomSync appends to a log, and what it makes of a refusal.

#include "client/core/rooms/room_sync.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr int MostSetbacks = 20;
/// Each is twice the last, which makes six seconds.
constexpr int MostWaitsForKey = 6;
constexpr auto FirstWaitForKey = 100ms;

bool isPassingRefusal(ErrorCode code) {
    return code == ErrorCode::ServerStorage || code == ErrorCode::RateLimited || code == ErrorCode::RoomQuota;
}

} // namespace

void RoomSync::append(const RoomId& forRoom, const RoomSubmission& submission, qint64 known) {
    QJsonObject fields = submission.page.toJson();
    fields["known"_L1] = known;
    fields["team"_L1] = m_parts.team.serverSize();
    request(protocol::op::RoomAppend, fields,
            [this, forRoom, first = submission.first()](const Result<QJsonObject>& reply) {
                if (!reply) {
                    takeRefusal(forRoom, first, reply.error());
                    return;
                }
                m_serversMark = protocol::Mark::fromHex(reply->value("history"_L1).toString());
                // Its drafts go only when it is read back.
                const auto isReadBack = m_context.profile.read([&](Tx tx) -> Result<bool> {
                    const qint64 conversation =
                        store::soundValue(GroupView::find(tx, first.room)).conversation;
                    return tx.rooms().has(
                        tx.rooms().tagOf(conversation, store::RoomRecord::Kind::Change, first.id));
                });
                Lane& lane = m_lanes[forRoom];
                lane.failures = 0;
                lane.lastRefused.reset();
                if (!isReadBack || !*isReadBack)
                    markDue(first.room);
                // A server that takes entries and never shows them must not be sent them for ever.
                if (std::exchange(lane.lastWritten, first.message) != first.message &&
                    first.kind != RoomEntry::Kind::Key)
                    lane.setbacks = 0;
                else if (++lane.setbacks > MostSetbacks)
                    hold(forRoom, {ErrorCode::RoomBehind, {}});
                if (first.kind == RoomEntry::Kind::Dismiss)
                    lane.duties.gone.remove(first.people.front());
                wake(forRoom);
            });
}

/// A new key comes over channels, a moment after its entry. Or each who writes meanwhile would send everyone
/// another.
bool RoomSync::awaitKey(Tx tx, Room& room, Lane& lane) {
    const RoomId id = room.view.id;
    if (!m_parts.writer.lacksKeyForDraft(tx, room)) {
        lane.waitsForKey = 0;
        m_awaitingKeys.erase(id);
    } else if (lane.waitsForKey < MostWaitsForKey && m_awaitingKeys.insert(id).second) {
        QTimer::singleShot(FirstWaitForKey * (1 << lane.waitsForKey++), m_retries.get(), [this, id] {
            m_awaitingKeys.erase(id);
            wake(id);
        });
    }
    return m_awaitingKeys.contains(id);
}

void RoomSync::takeRefusal(const RoomId& forRoom, const RoomEntry& first, const Error& cause) {
    Lane& lane = m_lanes[forRoom];
    const bool isOutdated = cause.code == ErrorCode::RoomBehind || cause.code == ErrorCode::TeamBehind;
    if (isPassingRefusal(cause.code) || (isOutdated && ++lane.setbacks > MostSetbacks)) {
        hold(forRoom, cause);
        return;
    }
    if (cause.code == ErrorCode::TeamBehind) {
        m_busy = true;
        m_parts.team.fetch([this](const Result<>& fetched) {
            if (!fetched.is(ErrorCode::Disconnected))
                m_busy = false;
            m_next.start();
        });
    }
    markDue(first.room);
    wake(forRoom);
    if (isOutdated)
        return;
    // The log may explain it, and then the draft fails by that. If not, the server may have lost something.
    if (std::exchange(lane.lastRefused, first.kind) != first.kind)
        return;
    bool isDropped = false;
    if (first.isChange() && cause.code != ErrorCode::NotInGroup && cause.code != ErrorCode::UnknownGroup)
        write([&](Tx tx) {
            isDropped = m_parts.writer.drop(tx, m_parts.logs.findOrAdd(tx, first.room), first.message, cause);
        });
    if (!isDropped && m_parts.session.isOnline() && std::exchange(m_lanes[forRoom].duties.areSuspended, true))
        hold(forRoom, cause);
}

void RoomSync::putBack(const RoomId& id, const RoomSubmission& submission) {
    const auto finish = [this, id, tags = submission.returned] {
        m_lanes[id].returned = tags;
        markDue(id);
    };
    if (submission.page.entries.empty()) {
        finish();
        return;
    }
    QJsonObject fields = submission.page.toJson();
    fields["repeat"_L1] = true;
    request(protocol::op::RoomAppend, fields, [this, id, finish](const Result<QJsonObject>& reply) {
        if (!reply && isPassingRefusal(reply.error().code))
            hold(id, reply.error());
        else
            finish();
    });
}

} // namespace sotto::core
