#include "client/core/rooms/room_sync.h"

#include "client/core/model/back_off.h"
#include "common/protocol/requests.h"

namespace sotto::core {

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
