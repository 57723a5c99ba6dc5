#pragma once

#include "client/core/model/context.h"
#include "common/protocol/requests.h"

namespace sotto::core {

/// Makes and finds this device's prekeys.
class PrekeyRing {
public:
    using Tx = store::Transaction<store::PrekeyStore>;

    explicit PrekeyRing(const Context& context) : m_context(context) {}

    /// Makes a signed prekey that holds `transportKey` the current one.
    void addSigned(Tx tx, const crypto::RsaPrivateKey& transportKey);
    QByteArray signedRecord(Tx tx);
    bool signedIsOld(Tx tx);

    /// Returns their signed records.
    std::vector<QByteArray> addOneTime(Tx tx, int count);

    /// Fails with MissingPrekey.
    Result<e2ee::PrekeySecrets> secretsFor(Tx tx, const e2ee::Handshake& handshake);
    /// Erases the one-time prekey that an accepted handshake used.
    void consume(Tx tx, const e2ee::Handshake& handshake);

    /// The request that registers this device, with an invite's token or, after a restore of the server,
    /// none.
    protocol::JoinRequest joinRequest(Tx tx, const std::optional<protocol::InviteToken>& token);

private:
    const Context& m_context;
};

} // namespace sotto::core
