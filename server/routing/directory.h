#pragma once

#include "server/routing/node.h"
#include "server/routing/request.h"

namespace sotto::server {

/// The user list, and one client's info.
class Directory {
public:
    explicit Directory(Node& node) : m_node(node) {}

    void users(const Request& request, const QJsonObject& fields) const;
    void info(const Request& request, const QJsonObject& fields) const;
    void removedList(const Request& request, const QJsonObject& fields) const;

private:
    Result<const Client*> lookUp(const QJsonObject& fields) const;

    Node& m_node;
};

} // namespace sotto::server
