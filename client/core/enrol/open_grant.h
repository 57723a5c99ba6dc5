#pragma once

#include "client/core/model/context.h"
#include "client/e2ee/file_body.h"

namespace sotto::core {

/// A device that has been granted a list and has not been seen online.
struct OpenGrant {
    using Tx = store::Transaction<store::SettingStore>;

    /// Zero if there is none.
    protocol::DeviceId device = 0;
    QByteArray list;
    /// The upload that holds its history, for as long as that device may still finish.
    std::optional<e2ee::FileId> history;

    static OpenGrant load(Tx tx);
    void save(Tx tx) const;
};

/// The unsigned successor of the last list that this device signed. If that is a grant which the server has
/// not borne out, its device is left out: others may have seen the grant, so no list may take its number.
protocol::DeviceList nextDeviceList(store::Transaction<> tx, const Context& context);

/// The identity key. On the primary.
std::unique_ptr<crypto::RsaPrivateKey> identityOf(const Context& context);

/// When the server last heard from each of the user's devices, from its reply to `devices`. A device that has
/// yet to come online is left out.
QHash<protocol::DeviceId, WallTime> lastSeenIn(const QJsonObject& reply);

} // namespace sotto::core
