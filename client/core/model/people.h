#pragma once

// Contacts, groups and the team, as a front end sees them.

#include "common/base/clock.h"
#include "common/protocol/team_role.h"

#include <QStringList>

#include <optional>

namespace sotto::core {

enum class ContactState : std::uint8_t {
    None,
    Requested, ///< by us
    Pending,   ///< our answer
    Accepted,
    Declined,
    Blocked,
};

struct Contact {
    QString name;
    ContactState state = ContactState::None;
    bool declinedByUs = false;
    bool verified = false;
    /// The name now stands for another key, which the other fields describe. Nothing can be sent until the
    /// user trusts or verifies it.
    bool keyChanged = false;
    /// Of their own choosing, and may be empty. Wherever trust is decided, show `name` too.
    QString displayName;
    /// Changes when their avatar may have. Zero if they never set a display name or avatar.
    qint64 cardRevision = 0;
    /// From Colleague on, an admin of the user's team has vouched for this key.
    protocol::TeamRole role = protocol::TeamRole::None;
    /// In the chat that holds their notes.
    bool isUser = false;
};

/// Which of the accounts that have gone by a name is meant.
enum class Namesake : std::uint8_t {
    Present,
    /// Someone else has the name now.
    Former,
    /// It has taken the name over, and the user has yet to trust it.
    Untrusted,
};

struct Member {
    QString name;
    QString displayName;
    bool admin = false;
    Namesake namesake = Namesake::Present;
    bool owner = false;
};

/// Stored by number.
enum class Membership : std::uint8_t {
    /// Added by someone who is no contact. Nothing shows until Groups::accept(); Groups::leave() declines.
    Invited,
    Member,
    /// Left or removed. The history stays.
    Out,
    /// Looking into an open room, without having joined it.
    Visitor,
};

/// What a room has beyond a group.
struct RoomInfo {
    QString topic;
    int memberCount = 0;
    bool isOpen = false;
    bool onlyAdminsPost = false;
    bool isArchived = false;
    /// New colleagues start in it.
    bool isDefault = false;
    bool onlyAdminsCallAll = false;
    /// The server has older entries than this device.
    bool hasOlder = false;
    /// Some entries wait for a key from another member.
    bool awaitsKey = false;
};

/// A group or a room.
struct Group {
    QString id;
    QString title;
    /// Oldest first, the user included. Accounts that can no longer be written to are left out. In a Chat, a
    /// room lists only its first few and its admins.
    QList<Member> members;
    Membership membership = Membership::Member;
    bool userIsAdmin = false;
    /// This device has missed a stretch of time. What the user writes waits until a member has told it who
    /// is in the group now.
    bool catchingUp = false;
    /// Empty if they have left, or can no longer be written to.
    QString owner;
    bool userIsOwner = false;
    /// Who would own it if its owner left.
    QString successor;
    bool timerForAdmins = false;
    /// Members whom the server says it has removed. Their copies are kept until an admin removes them here
    /// too.
    QList<Member> gone;
    std::optional<RoomInfo> room;
};

struct TeamMember {
    Contact contact;
    /// Zero until they have been looked up.
    int devices = 0;
    /// Whom this admin wants in the place of a lost owner, if anyone.
    QString nominee;
};

struct OpenInvite {
    QString id;
    /// The only one that may use it, if any.
    QString name;
    WallTime expires{};
};

struct TeamInfo {
    /// Empty if the server has no team, or the user is a guest.
    QString title;
    QString owner;
    /// The user's. Guest for anyone who is no colleague on a server with a team.
    protocol::TeamRole role = protocol::TeamRole::None;
    /// The user joined with its link, founded it, or has verified one of its admins. Until then it is only
    /// the server's word, and these lists are empty.
    bool isAdopted = false;
    bool mayFound = false;
    /// By name, the user included.
    QList<TeamMember> members;
    QList<OpenInvite> invites;
};

struct User {
    QString name;
    bool online = false;
};

} // namespace sotto::core
