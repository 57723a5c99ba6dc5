#pragma once

#include "client/core/context.h"
#include "common/protocol/requests.h"

namespace sotto::core {

/// Makes and finds this device's prekeys. Every function runs inside a transaction.
class PrekeyRing {
public:
    explicit PrekeyRing(const Context& context) : m_context(context) {}

    /// Makes a signed prekey that holds `transportKey` the current one.
    void addSigned(const crypto::RsaPrivateKey& transportKey);
    QByteArray signedRecord();
    bool signedIsOld();

    /// Returns their public halves.
    std::vector<QByteArray> addOneTime(int count);

    /// Fails with MissingPrekey.
    Result<e2ee::PrekeySecrets> secretsFor(const e2ee::Handshake& handshake);
    /// Erases the one-time prekey that an accepted handshake used.
    void consume(const e2ee::Handshake& handshake);

    /// The request that registers this device, with an invite's token or, after a restore of the server,
    /// none.
    protocol::JoinRequest joinRequest(const std::optional<protocol::InviteToken>& token);

private:
    const Context& m_context;
};

} // namespace sotto::core
