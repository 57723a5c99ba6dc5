#pragma once

#include "server/routing/delivery.h"
#include "server/routing/join_rules.h"
#include "server/routing/node.h"
#include "server/routing/request.h"

namespace sotto::server {

/// Joining, logging in, changing devices and being removed; and so, who is logged in.
class Membership {
public:
    Membership(Node& node, Delivery& delivery) : m_node(node), m_delivery(delivery) {}

    void join(const Request& request, const QJsonObject& fields);
    void login(const Request& request, const QJsonObject& fields);
    /// Any member may hand in any account's newer list, as its contacts do after a restore.
    void publishDevices(const Request& request, const QJsonObject& fields);
    /// For a device that has followed a change of the CA.
    void certify(const Request& request) const;
    void remove(const UserName& name, std::function<void(const Result<>&)> done);
    void closed(const SessionPtr& session);

    /// Brings the registry up to date, and closes the connections of devices that are gone.
    void apply(const AccountChange& change);
    /// The same for a change that this node made, which the others are told of.
    void publish(const AccountChange& change);
    /// Tells those who follow the team here that it has more records.
    void announceTeam();

private:
    Result<Applicant> verifyJoin(const Link& link, const QJsonObject& fields) const;
    Result<QJsonObject> finishJoin(Session& session, const Result<AccountChange>& change,
                                   const QByteArray& deviceKey);
    void loginFromStore(const Request& request, const crypto::Digest& key,
                        const std::optional<protocol::Mark>& mark);
    protocol::LoginReply welcome(const SessionPtr& session, const Client& client, const crypto::Digest& key,
                                 bool wentBack);
    void enter(const SessionPtr& session, const Member& member);

    Node& m_node;
    Delivery& m_delivery;
    /// Oldest first.
    QHash<protocol::AccountId, std::vector<SessionPtr>> m_sessions;
};

} // namespace sotto::server
