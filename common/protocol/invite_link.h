#pragma once

#include "common/crypto/types.h"
#include "common/protocol/ids.h"
#include "common/protocol/server_address.h"

namespace sotto::protocol {

struct InviteLink {
    ServerAddress server;
    /// The SHA-256 of the server's CA certificate, in DER.
    crypto::Digest authority;
    InviteToken token;

    /// Finds the link in pasted text, whatever white space, brackets or words are around it, and however
    /// its lines were wrapped. Fails with NotALink, LinkCutOff, LinkDamaged, NewerFormat or BadAddress.
    static Result<InviteLink> parse(const QString& pasted);
    QString toString() const;

    bool operator==(const InviteLink&) const = default;
};

} // namespace sotto::protocol
