#include "client/voice/call/seat.h"

#include "client/core/api/connectivity.h"
#include "client/core/net/session.h"

#include <QPointer>

namespace sotto::voice {

void peekAt(core::Client& client, const protocol::CallId& call, QObject* receiver, core::Callback<int> done) {
    client.session().request(
        protocol::op::CallPeek, protocol::callFields(call),
        [guard = QPointer(receiver), done = std::move(done)](const Result<QJsonObject>& reply) {
            if (!guard)
                return;
            if (reply)
                done(std::max(reply->value("seats"_L1).toInt(), 0));
            else
                done(reply.is(ErrorCode::UnknownCall) ? Result<int>(0) : reply.error());
        });
}

Seat::Seat(core::Client& client, Engine& engine, const protocol::CallId& call)
    : m_client(client), m_engine(engine), m_call(call) {
    core::Session& session = client.session();
    // Not at login: what waits in the mailbox may remove a member, who must get no key.
    connect(&client.connectivity(), &core::Connectivity::caughtUp, this, &Seat::claim);
    connect(&session, &core::Session::wentOffline, this, &Seat::lose);
    connect(&session, &core::Session::eventReceived, this,
            [this](const QString& event, const QJsonObject& fields) {
                const auto roster = event == protocol::event::CallRoster
                                        ? protocol::CallRoster::fromJson(fields)
                                        : std::nullopt;
                if (roster && roster->call == m_call && m_taken)
                    Q_EMIT rosterChanged(roster->devices);
            });
    connect(&session, &core::Session::frameReceived, this,
            [this](const protocol::Frame& frame) { m_engine.receive(frame); });
    connect(&engine, &Engine::tunnel, this, [&session](const QByteArray& frame) { session.send(frame); });
    if (client.connectivity().isCaughtUp())
        claim();
}

Seat::~Seat() {
    m_engine.leaveSeat();
    m_client.session().request(protocol::op::CallLeave, protocol::callFields(m_call), [](const auto&) {});
}

void Seat::claim() {
    const auto answered = [this, guard = QPointer(this)](const Result<QJsonObject>& reply) {
        if (!guard || reply.is(ErrorCode::Disconnected))
            return;
        auto grant = reply ? protocol::SeatGrant::fromJson(*reply) : std::nullopt;
        if (!grant) {
            Q_EMIT refused(reply ? Error{ErrorCode::Malformed, {}} : reply.error());
            return;
        }
        const core::Session& session = m_client.session();
        m_engine.useSeat(*std::move(grant), session.peerAddress(), session.serverAddress().port);
        m_taken = true;
        Q_EMIT taken();
    };
    m_client.session().request(protocol::op::CallJoin, protocol::callFields(m_call), answered);
}

void Seat::lose() {
    m_taken = false;
    m_engine.leaveSeat();
    Q_EMIT rosterChanged({});
}

} // namespace sotto::voice
