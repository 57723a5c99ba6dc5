#pragma once

#include "server/routing/call_service.h"
#include "server/routing/directory.h"
#include "server/routing/file_requests.h"
#include "server/routing/intake.h"
#include "server/routing/link_requests.h"
#include "server/routing/membership.h"
#include "server/routing/prekey_requests.h"
#include "server/routing/recovery_requests.h"
#include "server/routing/room_requests.h"
#include "server/routing/step_requests.h"
#include "server/routing/sweeper.h"
#include "server/routing/team_requests.h"

namespace sotto::server {

/// The server's side of the protocol. It has no socket, thread or timer: its owner passes in frames and
/// ticks, all on one thread, and calls settle() after each round of those and after each batch has run.
class Router {
public:
    /// Presence changes and acknowledgements wait at most this long.
    static constexpr auto TickInterval = 250ms;

    /// `crypto`, `clock` and the runners outlive the router.
    Router(const crypto::Provider& crypto, const Clock& clock, Runner<Store>& runner,
           Runner<FileStore>& files, const Policy& policy, Snapshot snapshot)
        : m_node(crypto, clock, runner, policy, std::move(snapshot)), m_files(m_node, files) {}

    /// Without this, the requests for calls are unknown. `calls` outlives every session.
    void serveCalls(CallService& calls) { m_calls = &calls; }

    SessionPtr open(Link& link) { return std::make_shared<Session>(link, m_backlog); }
    /// For an open session that acceptsInput(). A frame that is malformed or out of turn closes it.
    void receive(const SessionPtr& session, const protocol::Frame& frame);
    /// Closes a session that broke the protocol.
    void reject(Session& session);
    /// Must be called for every session, before its link is destroyed.
    void closed(const SessionPtr& session);

    void tick(SteadyTime now);
    /// Sends the answers that are ready, and starts the next commit.
    void settle();

    /// Calls `done` when all that was held for that person is gone, but for their complete files.
    void remove(const UserName& name, std::function<void(const Result<>&)> done);

    Node& node() { return m_node; }
    /// For Peers, to bring in what other nodes have done.
    Membership& membership() { return m_membership; }
    Presence& presence() { return m_presence; }
    Delivery& delivery() { return m_delivery; }
    RoomRequests& rooms() { return m_rooms; }
    qsizetype onlineCount() const { return m_presence.onlineCount(); }
    qint64 backlog() const { return m_backlog; }

private:
    struct Operation;

    static const Operation* findOperation(const QString& name);
    bool dispatch(const SessionPtr& session, const protocol::Frame& frame);
    bool dispatchRequest(const SessionPtr& session, ByteView body);
    static void hello(const Request& request, const QJsonObject& fields);
    void passToCalls(void (CallService::*handle)(const Request&, const QJsonObject&), const Request& request,
                     const QJsonObject& fields);

    qint64 m_backlog = 0;
    Node m_node;
    Directory m_directory{m_node};
    Presence m_presence{m_node};
    Delivery m_delivery{m_node, m_presence};
    Membership m_membership{m_node, m_delivery};
    TeamRequests m_team{m_node, m_membership};
    Intake m_intake{m_node, m_delivery};
    PrekeyRequests m_prekeys{m_node, m_delivery};
    LinkRequests m_links{m_node};
    RecoveryRequests m_recovery{m_node};
    RoomRequests m_rooms{m_node};
    StepRequests m_steps{m_node};
    FileRequests m_files;
    Sweeper m_sweeper{m_node};
    CallService* m_calls = nullptr;
};

} // namespace sotto::server
