#include "server/routing/router.h"

#include "common/protocol/voice.h"
#include "server/routing/log_requests.h"
#include "server/routing/slot_requests.h"

#include <algorithm>

namespace sotto::server {

using protocol::FrameType;

void Router::receive(const SessionPtr& session, const protocol::Frame& frame) {
    m_steps.heardFrom(session);
    if (!dispatch(session, frame))
        reject(*session);
}

void Router::reject(Session& session) {
    ++m_node.counters.violations;
    session.close();
}

void Router::closed(const SessionPtr& session) {
    session->close();
    m_delivery.closed(*session);
    m_presence.closed(*session);
    m_steps.closed(session);
    m_rooms.closed(*session);
    m_files.closed(*session);
    if (m_calls != nullptr)
        m_calls->closed(*session);
    m_membership.closed(session);
}

void Router::tick(SteadyTime now) {
    m_presence.announceChanges();
    m_intake.sendAnswers();
    m_prekeys.tick(now);
    m_steps.tick();
    m_delivery.tick();
    m_sweeper.tick(now);
    m_recovery.tick(now);
    m_files.tick(now);
    m_node.jobs.hurry();
}

void Router::settle() {
    m_intake.sendDueAnswers();
    m_delivery.requestPages();
    m_node.jobs.start();
}

void Router::remove(const UserName& name, std::function<void(const Result<>&)> done) {
    m_membership.remove(name, [this, done = std::move(done)](const Result<>& removed) {
        // If unfinished and released files cannot go now, the next purge takes them.
        if (removed)
            m_files.purge([done](const Result<>&) { done({}); });
        else
            done(removed);
    });
}

bool Router::dispatch(const SessionPtr& session, const protocol::Frame& frame) {
    const bool loggedIn = session->stage() == Session::Stage::LoggedIn;
    switch (frame.type) {
    case FrameType::Request: return dispatchRequest(session, frame.body);
    case FrameType::Send: {
        const auto send = protocol::SendFrame::parse(frame.body);
        return loggedIn && send && m_intake.send(session, *send);
    }
    case FrameType::Ack: {
        const auto ack = protocol::AckFrame::parse(frame.body);
        if (!loggedIn || !ack)
            return false;
        m_delivery.acknowledge(session, ack->handles);
        return true;
    }
    case FrameType::Chunk: {
        const auto chunk = protocol::ChunkFrame::parse(frame.body);
        return loggedIn && chunk && m_files.receive(session, *chunk);
    }
    case FrameType::Voice:
    case FrameType::Video:
        if (loggedIn && m_calls != nullptr)
            m_calls->receive(*session, frame);
        return loggedIn;
    case FrameType::Ping:
        if (session->stage() == Session::Stage::New || !frame.body.isEmpty())
            return false;
        session->send(protocol::encodeFrame(FrameType::Pong));
        return true;
    default: return false;
    }
}

struct Router::Operation {
    QLatin1StringView name;
    /// The first and the last stage in which it is in turn.
    std::pair<Session::Stage, Session::Stage> turn;
    void (*handle)(Router&, const Request&, const QJsonObject&);
};

const Router::Operation* Router::findOperation(const QString& name) {
    using enum Session::Stage;
    using namespace protocol::op;
    using Ask = const Request&;
    using With = const QJsonObject&;
    constexpr std::pair Stranger{Greeted, Greeted};
    constexpr std::pair Anyone{Greeted, LoggedIn};
    constexpr std::pair Known{LoggedIn, LoggedIn};
    static constexpr auto Operations = std::to_array<Operation>({
        {Hello, {New, New}, [](Router&, Ask a, With w) { hello(a, w); }},
        {Join, Stranger, [](Router& r, Ask a, With w) { r.m_membership.join(a, w); }},
        {Login, Stranger, [](Router& r, Ask a, With w) { r.m_membership.login(a, w); }},
        {Listen, Known, [](Router& r, Ask a, With) { r.m_delivery.listen(a); }},
        {Sync, Known, [](Router& r, Ask a, With) { r.m_intake.sync(a); }},
        {protocol::op::Step, Known, [](Router& r, Ask a, With w) { r.m_steps.step(a, w); }},
        {Devices, Known, [](Router& r, Ask a, With) { r.m_steps.devices(a); }},
        {Claim, Known, [](Router& r, Ask a, With w) { claimSlot(r.m_node, a, w); }},
        {Team, Known, [](Router& r, Ask a, With w) { r.m_team.read(a, w); }},
        {TeamPut, Known, [](Router& r, Ask a, With w) { r.m_team.put(a, w); }},
        {Rooms, Known, [](Router& r, Ask a, With w) { r.m_rooms.list(a, w); }},
        {RoomRead, Known, [](Router& r, Ask a, With w) { r.m_rooms.read(a, w); }},
        {RoomAppend, Known, [](Router& r, Ask a, With w) { r.m_rooms.append(a, w); }},
        {Users, Known, [](Router& r, Ask a, With w) { r.m_directory.users(a, w); }},
        {Info, Known, [](Router& r, Ask a, With w) { r.m_directory.info(a, w); }},
        {RemovedList, Known, [](Router& r, Ask a, With w) { r.m_directory.removedList(a, w); }},
        {Watch, Known, [](Router& r, Ask a, With w) { r.m_presence.watch(a, w); }},
        {PublishDevices, Known, [](Router& r, Ask a, With w) { r.m_membership.publishDevices(a, w); }},
        {PublishPrekeys, Known, [](Router& r, Ask a, With w) { r.m_prekeys.publish(a, w); }},
        {FetchPrekeys, Known, [](Router& r, Ask a, With w) { r.m_prekeys.fetch(a, w); }},
        {LinkOpen, Known, [](Router& r, Ask a, With w) { r.m_links.open(a, w); }},
        {LinkPut, Anyone, [](Router& r, Ask a, With w) { r.m_links.put(a, w); }},
        {LinkGet, Anyone, [](Router& r, Ask a, With w) { r.m_links.get(a, w); }},
        {LinkClose, Known, [](Router& r, Ask a, With w) { r.m_links.close(a, w); }},
        {Challenge, Anyone, [](Router& r, Ask a, With) { r.m_links.challenge(a); }},
        {Restore, Stranger, [](Router& r, Ask a, With w) { r.m_links.restore(a, w); }},
        {Log, Known, [](Router& r, Ask a, With w) { proveLog(r.m_node, a, w); }},
        {Authorities, Stranger, [](Router& r, Ask a, With) { listAuthorities(r.m_node, a); }},
        {Certificate, Known, [](Router& r, Ask a, With) { r.m_membership.certify(a); }},
        {Recover, Anyone, [](Router& r, Ask a, With w) { r.m_recovery.recover(a, w); }},
        {BackupGet, Anyone, [](Router& r, Ask a, With w) { r.m_recovery.get(a, w); }},
        {RecoveryStatus, Known, [](Router& r, Ask a, With) { r.m_recovery.status(a); }},
        {RecoveryRelease, Known, [](Router& r, Ask a, With w) { r.m_recovery.release(a, w); }},
        {BackupParts, Known, [](Router& r, Ask a, With w) { r.m_recovery.listParts(a, w); }},
        {BackupPut, Known, [](Router& r, Ask a, With w) { r.m_recovery.put(a, w); }},
        {BackupCommit, Known, [](Router& r, Ask a, With w) { r.m_recovery.commit(a, w); }},
        {FileLimits, Known, [](Router& r, Ask a, With) { r.m_files.limits(a); }},
        {PutFile, Known, [](Router& r, Ask a, With w) { r.m_files.put(a, w); }},
        {SyncFile, Known, [](Router& r, Ask a, With w) { r.m_files.sync(a, w); }},
        {GetFile, Known, [](Router& r, Ask a, With w) { r.m_files.get(a, w); }},
        {DeleteFile, Known, [](Router& r, Ask a, With w) { r.m_files.erase(a, w); }},
        {ListFiles, Known, [](Router& r, Ask a, With w) { r.m_files.list(a, w); }},
        {HoldFile, Known, [](Router& r, Ask a, With w) { r.m_files.hold(a, w); }},
        {ReleaseFile, Known, [](Router& r, Ask a, With w) { r.m_files.release(a, w); }},
        {CallJoin, Known, [](Router& r, Ask a, With w) { r.passToCalls(&CallService::join, a, w); }},
        {CallLeave, Known, [](Router& r, Ask a, With w) { r.passToCalls(&CallService::leave, a, w); }},
        {CallPeek, Known, [](Router& r, Ask a, With w) { r.passToCalls(&CallService::peek, a, w); }},
    });
    static constexpr Operation Unknown{
        {}, Anyone, [](Router&, Ask a, With) { a.fail(ErrorCode::UnknownRequest); }};

    const auto* found =
        std::ranges::find_if(Operations, [&](const Operation& row) { return row.name == name; });
    return found != Operations.end() ? found : &Unknown;
}

bool Router::dispatchRequest(const SessionPtr& session, ByteView body) {
    const QJsonObject fields = protocol::parseJsonObject(body).value_or(QJsonObject());
    const Request request{session, fields["id"_L1].toString(), body.size()};
    if (!fields["id"_L1].isString() || !fields["op"_L1].isString() || request.id.size() > MaxRequestIdLength)
        return false;
    const Operation* operation = findOperation(fields["op"_L1].toString());
    if (session->stage() < operation->turn.first || session->stage() > operation->turn.second)
        return false;
    operation->handle(*this, request, fields);
    return true;
}

void Router::passToCalls(void (CallService::*handle)(const Request&, const QJsonObject&),
                         const Request& request, const QJsonObject& fields) {
    if (m_calls != nullptr)
        (m_calls->*handle)(request, fields);
    else
        request.fail(ErrorCode::UnknownRequest);
}

void Router::hello(const Request& request, const QJsonObject& fields) {
    if (!fields["versions"_L1].toArray().contains(protocol::ProtocolVersion)) {
        request.fail(ErrorCode::UnsupportedVersion);
        return;
    }
    request.session->greet();
    request.reply({{u"version"_s, protocol::ProtocolVersion}});
}

} // namespace sotto::server
