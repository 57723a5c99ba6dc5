#pragma once

#include "server/routing/delivery.h"

namespace sotto::server {

/// Takes in prekeys, and hands out each one-time prekey once.
class PrekeyRequests {
public:
    PrekeyRequests(Node& node, Delivery& delivery) : m_node(node), m_delivery(delivery) {}

    void publish(const Request& request, const QJsonObject& fields);
    void fetch(const Request& request, const QJsonObject& fields);
    void tick(SteadyTime now);

private:
    /// The one-time prekeys that one account has asked for in this period.
    struct Ration {
        int total = 0;
        QHash<MailboxId, int> byOwner;
    };

    bool drawRation(AccountNumber asker, MailboxId owner);
    void noteStock(const protocol::DeviceAddress& owner, MailboxId mailbox,
                   const protocol::PrekeyStock& stock);

    Node& m_node;
    Delivery& m_delivery;
    QHash<AccountNumber, Ration> m_rations;
    SteadyTime m_periodEnd{};
};

} // namespace sotto::server
