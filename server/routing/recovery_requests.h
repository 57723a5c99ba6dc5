#pragma once

#include "server/routing/request.h"

namespace sotto::server {

/// Recovery links, and the backups that the server keeps for them.
class RecoveryRequests {
public:
    explicit RecoveryRequests(Node& node) : m_node(node) {}

    // For whoever holds a link.
    void recover(const Request& request, const QJsonObject& fields) const;
    void get(const Request& request, const QJsonObject& fields) const;

    // For the account's devices; all but the first for its primary.
    void status(const Request& request) const;
    void release(const Request& request, const QJsonObject& fields) const;
    void listParts(const Request& request, const QJsonObject& fields) const;
    void put(const Request& request, const QJsonObject& fields) const;
    void commit(const Request& request, const QJsonObject& fields) const;

    void tick(SteadyTime now);

private:
    using PrimaryWork = std::function<Result<QJsonObject>(Store&, const Recovery&)>;
    void asPrimary(const Request& request, Effect effect, PrimaryWork work) const;

    Node& m_node;
    SteadyTime m_nextPurge{};
};

} // namespace sotto::server
