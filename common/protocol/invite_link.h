#pragma once

#include "common/crypto/types.h"
#include "common/protocol/ids.h"
#include "common/protocol/server_address.h"

namespace sotto::protocol {

struct InviteLink {
    /// To a new account, from the server's admin; to a further device of an account, from its primary; to
    /// a new colleague, from an admin of the team; back into an account; or to the server's new CA, with no
    /// token.
    enum class Kind : std::uint8_t { Account, Device, Team, Recovery, Server };

    ServerAddress server;
    /// The SHA-256 of the server's CA certificate, in DER.
    crypto::Digest authority;
    /// Only an Account link's goes to the server.
    InviteToken token;
    Kind kind = Kind::Account;
    /// For a colleague: the id of the team, and the name that the link is for, if any.
    crypto::Digest team;
    QString name;

    /// Finds the link in pasted text, whatever white space, brackets or words are around it, and however
    /// its lines were wrapped. Fails with NotALink, LinkCutOff, LinkDamaged, NewerFormat or BadAddress,
    /// or with LinkNeedsNoName for a device or recovery link where an invite is expected. A team link is an
    /// invite.
    static Result<InviteLink> parse(const QString& pasted, Kind expected = Kind::Account);
    /// Whether pasted text holds a link of that kind, whole or not.
    static bool isOfKind(const QString& pasted, Kind kind);
    QString toString() const;

    bool operator==(const InviteLink&) const = default;
};

} // namespace sotto::protocol
