#include "client/core/api/connectivity.h"

#include "client/core/inbound/group_upkeep.h"
#include "client/core/sync/team_sync.h"

namespace sotto::core {

Connectivity::Connectivity(Session& session, Courier& courier, GroupUpkeep& upkeep, TeamSync& team)
    : m_session(session), m_courier(courier), m_upkeep(upkeep), m_team(team) {
    connect(&session, &Session::statusChanged, this, &Connectivity::statusChanged);
    connect(&session, &Session::heard, this, &Connectivity::heard);
    const auto noteCaughtUp = [this] {
        if (isCaughtUp())
            Q_EMIT caughtUp();
    };
    connect(&upkeep, &GroupUpkeep::caughtUp, this, noteCaughtUp);
    connect(&team, &TeamSync::caughtUp, this, noteCaughtUp);
    const auto noteIdle = [this] {
        if (isIdle())
            Q_EMIT idle();
    };
    connect(&courier, &Courier::idle, this, noteIdle);
    connect(&upkeep, &GroupUpkeep::idle, this, noteIdle);
}

void Connectivity::start() {
    m_session.start();
}

void Connectivity::retryNow() {
    m_session.retryNow();
}

const ConnectionStatus& Connectivity::status() const {
    return m_session.status();
}

bool Connectivity::isOnline() const {
    return m_session.isOnline();
}

protocol::ServerAddress Connectivity::serverAddress() const {
    return m_session.serverAddress();
}

void Connectivity::moveTo(const QString& address, std::chrono::milliseconds timeout, Callback<> done) {
    m_session.moveTo(address, timeout, std::move(done));
}

void Connectivity::sync(Callback<> done) {
    m_session.sync(std::move(done));
}

bool Connectivity::isCaughtUp() const {
    return m_upkeep.isCaughtUp() && m_team.isCaughtUp();
}

bool Connectivity::isIdle() const {
    return m_courier.isIdle() && (m_upkeep.isIdle() || !isCaughtUp());
}

std::optional<Error> Connectivity::holdUp(const QString& conversation) const {
    return m_courier.holdUp(conversation);
}

} // namespace sotto::core
