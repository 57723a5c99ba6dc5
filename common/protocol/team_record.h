#pragma once

#include "common/base/clock.h"
#include "common/crypto/ed25519.h"
#include "common/protocol/device_list.h"

namespace sotto::protocol {

using TeamRecordId = FixedBytes<32, struct TeamRecordRole>;
/// The id of its founding record.
using TeamId = TeamRecordId;
using InviteKey = crypto::ed25519::PublicKey;

inline constexpr qsizetype MaxTeamParents = 64;
inline constexpr qint64 MaxTeamRecords = 100'000;

/// One signed act in a team's history. Each kind leaves the fields that it does not use empty.
struct TeamRecord {
    /// Any other number is a later version's.
    enum class Kind : std::uint8_t {
        Found = 1,
        Invite,
        Revoke,
        Join,
        Vouch,
        Promote,
        Demote,
        HandOver,
        Remove,
        Replace,
        Reclaim,
        Nominate,
        Object,
        Succeed,
        Authority,
    };

    Kind kind = Kind::Found;
    /// Whom it concerns. In Found, Join, Reclaim and Succeed, the author. In Authority, the hash of the
    /// server's CA.
    AccountId subject;
    /// Found, Join, Vouch, Replace and Reclaim: the subject's. Invite: the only one that may use it, if any.
    QString name;
    /// Found.
    QString title;
    /// Invite, Replace, Revoke and Join.
    InviteKey invite;
    /// Invite and Replace.
    WallTime expires{};
    /// Join: the invite's key vouches for the subject and their name.
    crypto::ed25519::Signature proof;

    /// Zeros in Found.
    TeamId team;
    /// The latest records that its author knew, so that none of those can be withheld from its reader.
    std::vector<TeamRecordId> parents;
    DeviceAddress author;

    // sign(), parse() and verify() set these.
    TeamRecordId id;
    QByteArray authorDevices;
    QByteArray encoded;

    /// Its author hands it in with a `join`, and knows no other record.
    bool comesWithJoin() const { return kind == Kind::Join || kind == Kind::Reclaim; }

    /// Sets `invite` and `proof` of a Join from the secret in a team link.
    void prove(const crypto::Provider& crypto, const InviteToken& secret);
    void sign(const crypto::Provider& crypto, const DeviceList& devices,
              const crypto::RsaPrivateKey& deviceKey);
    /// For a record that was verified before it was stored.
    static Result<TeamRecord> parse(const crypto::Provider& crypto, const QByteArray& encoded);
    /// Checks its signatures; whether its author had the right is for TeamBook.
    static Result<TeamRecord> verify(const crypto::Provider& crypto, const QByteArray& encoded);
};

InviteKey inviteKeyOf(const crypto::Provider& crypto, const InviteToken& secret);

} // namespace sotto::protocol
