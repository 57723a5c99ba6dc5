#pragma once

#include "server/routing/membership.h"

namespace sotto::server {

/// Hands out the team's records, and takes new ones.
class TeamRequests {
public:
    TeamRequests(Node& node, Membership& membership) : m_node(node), m_membership(membership) {}

    void read(const Request& request, const QJsonObject& fields);
    void put(const Request& request, const QJsonObject& fields);

private:
    Node& m_node;
    Membership& m_membership;
};

} // namespace sotto::server
