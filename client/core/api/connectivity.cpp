#include "client/core/api/connectivity.h"

#include "client/core/enrol/daily_backups.h"
#include "client/core/inbound/group_upkeep.h"
#include "client/core/model/notices.h"
#include "client/core/rooms/room_sync.h"
#include "client/core/sync/team_duties.h"

namespace sotto::core {

Connectivity::Connectivity(const Context& context, const Parts& parts) : m_context(context), m_parts(parts) {
    connect(&parts.session, &Session::statusChanged, this, &Connectivity::statusChanged);
    connect(&parts.session, &Session::heard, this, &Connectivity::heard);
    const auto noteCaughtUp = [this] {
        if (isCaughtUp())
            Q_EMIT caughtUp();
    };
    connect(&parts.upkeep, &GroupUpkeep::caughtUp, this, noteCaughtUp);
    connect(&parts.rooms, &RoomSync::caughtUp, this, noteCaughtUp);
    connect(&parts.team, &TeamSync::caughtUp, this, [this, noteCaughtUp] {
        if (!std::exchange(m_knowsTeam, true))
            noteCaughtUp();
    });
    connect(&parts.session, &Session::wentOffline, this, [this] { m_knowsTeam = false; });
    const auto noteIdle = [this] {
        if (isIdle())
            Q_EMIT idle();
    };
    connect(&parts.courier, &Courier::idle, this, noteIdle);
    connect(&parts.upkeep, &GroupUpkeep::idle, this, noteIdle);
    connect(&parts.rooms, &RoomSync::idle, this, noteIdle);
    connect(&parts.log, &DirectoryLog::idle, this, noteIdle);
    connect(&parts.duties, &TeamDuties::idle, this, noteIdle);
    connect(&parts.backups, &DailyBackups::idle, this, noteIdle);
}

void Connectivity::start() {
    m_parts.session.start();
}

void Connectivity::retryNow() {
    m_parts.session.retryNow();
}

const ConnectionStatus& Connectivity::status() const {
    return m_parts.session.status();
}

bool Connectivity::isOnline() const {
    return m_parts.session.isOnline();
}

protocol::ServerAddress Connectivity::serverAddress() const {
    return m_parts.session.serverAddress();
}

void Connectivity::moveTo(const QString& address, std::chrono::milliseconds timeout, const Callback<>& done) {
    m_parts.session.moveTo(address, timeout, done);
}

void Connectivity::sync(Callback<> done) {
    m_parts.session.sync(std::move(done));
}

bool Connectivity::isCaughtUp() const {
    return m_parts.upkeep.isCaughtUp() && m_parts.team.isCaughtUp() && m_parts.rooms.isCaughtUp();
}

bool Connectivity::isIdle() const {
    return m_parts.courier.isIdle() &&
           (!isCaughtUp() || (m_parts.upkeep.isIdle() && m_parts.log.isIdle() && m_parts.duties.isIdle() &&
                              m_parts.backups.isIdle() && m_parts.rooms.isIdle()));
}

std::optional<Error> Connectivity::holdUp(const QString& conversation) const {
    const QString chat = chatOf(conversation).trimmed();
    return isRoomId(chat) ? m_parts.rooms.holdUp(RoomId::fromHex(chat).value())
                          : m_parts.courier.holdUp(chat);
}

LogInfo Connectivity::log() const {
    const protocol::LogHead& head = m_parts.log.head();
    return {static_cast<qint64>(head.tree.size), head.tree.hash.toHex(), head.epoch};
}

Result<> Connectivity::forgiveLie() {
    return m_parts.log.forgiveLie();
}

Result<QList<Error>> Connectivity::notices() {
    return m_context.profile.read(
        [](store::Transaction<> tx) -> Result<QList<Error>> { return loadNotices(tx); });
}

Result<> Connectivity::dismiss(const Error& notice) {
    return m_context.profile.write([&](store::Transaction<> tx) -> Result<> {
        removeNotice(tx, notice);
        return {};
    });
}

} // namespace sotto::core
