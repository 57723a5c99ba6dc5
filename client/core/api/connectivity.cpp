#include "client/core/api/connectivity.h"

#include "client/core/inbound/group_upkeep.h"

namespace sotto::core {

Connectivity::Connectivity(Session& session, Courier& courier, GroupUpkeep& upkeep)
    : m_session(session), m_courier(courier), m_upkeep(upkeep) {
    connect(&session, &Session::statusChanged, this, &Connectivity::statusChanged);
    connect(&session, &Session::heard, this, &Connectivity::heard);
    connect(&upkeep, &GroupUpkeep::caughtUp, this, &Connectivity::caughtUp);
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
    return m_upkeep.isCaughtUp();
}

bool Connectivity::isIdle() const {
    return m_courier.isIdle() && (m_upkeep.isIdle() || !isCaughtUp());
}

std::optional<Error> Connectivity::holdUp(const QString& conversation) const {
    return m_courier.holdUp(conversation);
}

} // namespace sotto::core
