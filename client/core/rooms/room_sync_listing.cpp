// How RoomSync learns which rooms there are, and which of them have news.

#include "client/core/rooms/key_freshness.h"
#include "client/core/rooms/room_sync.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr std::chrono::seconds RoomPollInterval = 1h;
/// Where a notice may get lost.
constexpr std::chrono::seconds ClusterPollInterval = 60s;

} // namespace

/// Every device does this for each of the team's records, and a listing is as long as the team is large.
void RoomSync::followTeam() {
    using Facts = std::shared_ptr<const e2ee::TeamFacts>;
    const auto read =
        m_context.profile.read([this](Tx tx) -> Result<Facts> { return m_parts.logs.team(tx); });
    const Facts now = read ? *read : nullptr;
    const Facts before = std::exchange(m_team, now);
    const auto listedBy = [](const Facts& team) {
        // The last listing may call someone gone who has come back.
        const qint64 returns = team->removals.count - team->out.size();
        return std::tuple(team->keyRoom, team->isGuest, returns, team->colleagues.contains(team->user),
                          team->admins.contains(team->user));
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

} // namespace sotto::core
