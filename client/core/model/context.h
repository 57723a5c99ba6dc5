#pragma once

#include "client/core/model/account.h"
#include "client/core/model/environment.h"

namespace sotto::core {

/// What every manager works on.
struct Context : Environment {
    using Tx = store::Transaction<store::PeerStore>;

    store::Profile& profile;
    Account& account;
    /// The profile's folder.
    QString folder;

    /// The user's own account, with its device list.
    store::Peer self(Tx tx) const { return store::soundValue(tx.peers().find(account.address.account)); }

    /// Above `last`, and likely above whatever another of the user's devices chose before now.
    qint64 nextRevision(qint64 last) const { return std::max<qint64>(last + 1, clock.now().count()); }

    store::Day today() const { return std::chrono::floor<std::chrono::days>(clock.now()).count(); }
};

} // namespace sotto::core
