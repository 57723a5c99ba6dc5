#pragma once

#include "client/e2ee/group_roster.h"
#include "common/protocol/device_list.h"

namespace sotto::e2ee {

/// A clock may raise a stamp up to here, the year 2248. Beyond it each change adds one, so that no member can
/// use up the numbers.
inline constexpr Stamp LastClockStamp = Stamp{1} << 43;

/// One signed step in a group's history.
struct GroupChange {
    /// Any other number is a later version's.
    enum class Kind : std::uint8_t {
        Create = 1,
        Add,
        Remove,
        Leave,
        Rename,
        Promote,
        Demote,
        HandOver,
        Checkpoint,
        RestrictTimer,
        ShareTimer,
        /// From here on, a reader who does not know a kind must not go on.
        FirstRequired = 128,
    };

    static constexpr Kind LastKnown = Kind::ShareTimer;

    Kind kind = Kind::Create;
    /// For a checkpoint of any kind, the owner; for Add, the new members; otherwise whom it concerns, if
    /// anyone.
    std::vector<GroupPerson> people;
    /// Empty if it was withheld.
    QString title;

    /// Zero in a Create, whose own id is the group's.
    GroupId group;
    /// The latest changes that its author knew.
    std::vector<ChangeId> parents;
    protocol::DeviceAddress author;
    /// The checkpoint that it builds on, or that it is.
    Epoch epoch;
    Stamp stamp = 0;
    /// The stamp of its device's last change before it, or zero.
    Stamp previous = 0;
    qint64 lamport = 0;
    WallTime time{};
    /// In a handover that its author makes to themselves: the owner whom the team has put out. Otherwise
    /// zeros.
    protocol::AccountId inPlaceOf;
    /// Signed by 0.1.
    bool isOld = false;

    // sign(), parse() and verify() set these. A checkpoint's author sets the title and the roster before.
    ChangeId id;
    crypto::Digest titleHash;
    QByteArray authorDevices;
    GroupChangesBody::Item encoded;

    /// `devices` is the author's list, which goes into the record so that anyone can verify it, at any time.
    void sign(const crypto::Provider& crypto, const protocol::DeviceList& devices,
              const crypto::RsaPrivateKey& deviceKey);
    /// For a record that was verified before it was stored.
    static Result<GroupChange> parse(const crypto::Provider& crypto, const GroupChangesBody::Item& encoded);
    /// Checks that `author` signed it; whether they had the right is for GroupLog.
    static Result<GroupChange> verify(const crypto::Provider& crypto, const GroupChangesBody::Item& encoded);

    const GroupId& groupId() const { return kind == Kind::Create ? id : group; }
    bool isKnown() const { return kind <= LastKnown; }
    bool isCheckpoint() const { return opensTerm() || kind == Kind::Checkpoint; }
    bool opensTerm() const { return (kind == Kind::Create && !isOld) || kind == Kind::HandOver; }
    bool isTakeover() const { return inPlaceOf != protocol::AccountId(); }
    bool setsTitle() const { return isCheckpoint() || kind == Kind::Create || kind == Kind::Rename; }
    bool isRevocation() const { return kind == Kind::Remove || kind == Kind::Leave || kind == Kind::Demote; }
    bool concerns(const protocol::AccountId& account) const;
    /// It adds that account, or its roster is here and lists it.
    bool seats(const protocol::AccountId& account) const;
    /// A checkpoint's, unless it was withheld or is unsound.
    std::optional<Roster> roster() const;
    /// What its slot on the server holds if this handover is the one that counts.
    crypto::Digest slotValue(const crypto::Provider& crypto) const;
};

} // namespace sotto::e2ee
