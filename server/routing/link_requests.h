#pragma once

#include "server/routing/node.h"
#include "server/routing/request.h"

namespace sotto::server {

/// What a device needs before it can join an account that exists: notes from the primary through a link
/// slot, or the account's device list when it restores a backup.
class LinkRequests {
public:
    explicit LinkRequests(Node& node) : m_node(node) {}

    void open(const Request& request, const QJsonObject& fields) const;
    void put(const Request& request, const QJsonObject& fields) const;
    void get(const Request& request, const QJsonObject& fields) const;
    void close(const Request& request, const QJsonObject& fields) const;

    void challenge(const Request& request) const;
    void restore(const Request& request, const QJsonObject& fields) const;

private:
    /// The slot is there, and belongs to that account.
    using SlotWork = std::function<Result<QJsonObject>(Store&, const protocol::LinkSlotId&, AccountNumber)>;

    void inSlot(const Request& request, const QJsonObject& fields, Effect effect, SlotWork work) const;
    Result<protocol::AccountId> verifyRestore(Session& session, const QJsonObject& fields) const;

    Node& m_node;
};

} // namespace sotto::server
