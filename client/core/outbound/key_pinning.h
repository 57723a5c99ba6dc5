#pragma once

#include "client/core/outbound/outbox.h"

#include <QJsonObject>

namespace sotto::core {

/// Decides what the server's word about someone may change: the first key for a name is pinned, a device list
/// only moves forward, and a second key for a name waits for the user.
class KeyPinning {
public:
    using Tx = store::Transaction<store::ConversationStore, store::PeerStore>;

    struct KnownAccount {};
    /// What the client asked about: a name, an account, or nothing, for news of an account that it knows.
    using Subject = std::variant<QString, protocol::AccountId, KnownAccount>;

    KeyPinning(const Context& context, Outbox& outbox, Timeline& timeline, Changes& changes);

    /// Takes the reply to `info`, in a transaction of its own.
    Result<Contact> adopt(const QJsonObject& clientInfo, const Subject& subject);

    /// `hook` runs when an account that had a device list gets a newer one.
    using DevicesHook = std::function<void(store::Transaction<>, const store::Peer& peer,
                                           const protocol::DeviceList& before)>;
    void onDevicesChanged(DevicesHook hook) { m_hooks.push_back(std::move(hook)); }

    /// Takes a verified list of `peer`'s, if it is newer.
    Result<> updateDevices(Tx tx, store::Peer& peer, const protocol::DeviceList& list);
    /// The team says that this account has the name. If another key had it here, that is a changed key.
    std::optional<store::Peer> takeVouched(Tx tx, const protocol::AccountId& account, const QString& name);
    /// A removed sender's chat needs a name, and the team has given them none that is free. False if this is
    /// taken too.
    bool nameByAccount(Tx tx, store::Peer& sender);
    /// The user trusts a changed key.
    void pin(Tx tx, store::Peer& candidate);

    /// Tells the user's other devices who `peer` is and what the user has decided about them.
    void share(Tx tx, const store::Peer& peer);
    /// Returns whom it is about, unless it is to be ignored.
    std::optional<store::Peer> takeShared(Tx tx, const e2ee::ContactBody& contact);

private:
    /// With `claimsName`, the word is that this account has the name now.
    Result<store::Peer> learn(Tx tx, const protocol::DeviceList& list, const QString& name, bool claimsName);
    Result<store::Peer> learnRemoved(Tx tx, const protocol::AccountId& account, const QString& name);
    bool isFree(Tx tx, const QString& name) const;
    /// Someone who is named by their account gets that name if it is free, and so does their chat.
    std::optional<store::Peer> findAndName(Tx tx, const protocol::AccountId& account, const QString& name);
    void claimName(Tx tx, store::Peer& peer, bool isNew);
    void learnFormerDevices(Tx tx, const store::Peer& peer, const QByteArray& formerList);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Changes& m_changes;
    std::vector<DevicesHook> m_hooks;
};

/// Who `peer` is and what the user has decided about them, for the user's other devices.
e2ee::ContactBody toContactBody(const store::Peer& peer);

/// `peer` is PeerStore::newest() for its name.
Contact toContact(const store::Peer& peer);

} // namespace sotto::core
