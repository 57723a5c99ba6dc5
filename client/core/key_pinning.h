#pragma once

#include "client/core/outbox.h"

namespace sotto::core {

/// Decides what the server's word about someone may change: the first key for a name is pinned, a device list
/// only moves forward, and a second key for a name waits for the user.
class KeyPinning {
public:
    struct KnownAccount {};
    /// What the client asked about: a name, an account, or nothing, for news of an account that it knows.
    using Subject = std::variant<QString, protocol::AccountId, KnownAccount>;

    KeyPinning(const Context& context, Outbox& outbox, Timeline& timeline, Changes& changes);

    /// Takes the reply to `info`, in a transaction of its own.
    Result<Contact> adopt(const QJsonObject& clientInfo, const Subject& subject);

private:
    Result<> updateDevices(store::Peer& peer, const protocol::DeviceList& list);
    void claimName(store::Peer& peer);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Changes& m_changes;
};

/// `peer` is PeerStore::newest() for its name.
Contact toContact(const store::Peer& peer);

} // namespace sotto::core
