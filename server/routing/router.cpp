#include "server/routing/router.h"

#include <algorithm>

namespace sotto::server {

using protocol::FrameType;

void Router::receive(const SessionPtr& session, const protocol::Frame& frame) {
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
    m_membership.closed(session);
}

void Router::tick(SteadyTime now) {
    m_presence.announceChanges();
    m_prekeys.tick(now);
    m_sweeper.tick(now);
    m_node.jobs.hurry();
}

void Router::settle() {
    m_intake.sendAnswers();
    m_node.jobs.start();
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
    case FrameType::Ping:
        if (session->stage() == Session::Stage::New || !frame.body.isEmpty())
            return false;
        session->send(protocol::encodeFrame(FrameType::Pong));
        return true;
    default: return false;
    }
}

bool Router::dispatchRequest(const SessionPtr& session, ByteView body) {
    using enum Session::Stage;
    namespace op = protocol::op;
    using Ask = const Request&;
    using Fields = const QJsonObject&;
    struct Operation {
        QLatin1StringView name;
        Session::Stage turn;
        void (*handle)(Router&, Ask, Fields);
    };
    static constexpr auto Operations = std::to_array<Operation>({
        {op::Hello, New, [](Router&, Ask ask, Fields with) { hello(ask, with); }},
        {op::Join, Greeted, [](Router& r, Ask ask, Fields with) { r.m_membership.join(ask, with); }},
        {op::Login, Greeted, [](Router& r, Ask ask, Fields with) { r.m_membership.login(ask, with); }},
        {op::Listen, LoggedIn, [](Router& r, Ask ask, Fields) { r.m_delivery.listen(ask); }},
        {op::Sync, LoggedIn, [](Router& r, Ask ask, Fields) { r.m_intake.sync(ask); }},
        {op::Users, LoggedIn, [](Router& r, Ask ask, Fields with) { r.m_directory.users(ask, with); }},
        {op::Info, LoggedIn, [](Router& r, Ask ask, Fields with) { r.m_directory.info(ask, with); }},
        {op::Watch, LoggedIn, [](Router& r, Ask ask, Fields with) { r.m_presence.watch(ask, with); }},
        {op::PublishDevices, LoggedIn,
         [](Router& r, Ask ask, Fields with) { r.m_membership.publishDevices(ask, with); }},
        {op::PublishPrekeys, LoggedIn,
         [](Router& r, Ask ask, Fields with) { r.m_prekeys.publish(ask, with); }},
        {op::FetchPrekeys, LoggedIn, [](Router& r, Ask ask, Fields with) { r.m_prekeys.fetch(ask, with); }},
    });

    const QJsonObject fields = protocol::parseJsonObject(body).value_or(QJsonObject());
    const Request request{session, fields["id"_L1].toString(), body.size()};
    if (!fields["id"_L1].isString() || !fields["op"_L1].isString() || request.id.size() > MaxRequestIdLength)
        return false;

    const QString name = fields["op"_L1].toString();
    const auto* found =
        std::ranges::find_if(Operations, [&](const Operation& row) { return row.name == name; });
    if (found == Operations.end() ? session->stage() == New : session->stage() != found->turn)
        return false;
    if (found == Operations.end())
        request.fail(ErrorCode::UnknownRequest);
    else
        found->handle(*this, request, fields);
    return true;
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
