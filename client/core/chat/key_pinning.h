#pragma once

#include "client/core/delivery/outbox.h"

#include <QJsonObject>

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

    // The rest runs inside a transaction.

    /// Takes a verified list of `peer`'s, if it is newer.
    Result<> updateDevices(store::Peer& peer, const protocol::DeviceList& list);
    /// The user trusts a changed key. The caller saves `candidate`.
    void pin(store::Peer& candidate);
    /// Blocks a person, whichever of their keys writes. The caller saves `peer`.
    void setBlocked(store::Peer& peer, bool blocked);

    /// Tells the user's other devices who `peer` is and what the user has decided about them.
    void share(const store::Peer& peer);
    void takeShared(const e2ee::ContactBody& contact);

private:
    /// With `claimsName`, the word is that this account has the name now.
    Result<store::Peer> learn(const protocol::DeviceList& list, const QString& name, bool claimsName);
    void claimName(store::Peer& peer, bool isNew);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Changes& m_changes;
};

/// `peer` is PeerStore::newest() for its name.
Contact toContact(const store::Peer& peer);

} // namespace sotto::core
