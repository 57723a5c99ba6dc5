#pragma once

#include "common/protocol/team_record.h"
#include "common/protocol/team_role.h"

namespace sotto::protocol {

struct TeamInvite {
    /// Stored by number.
    enum class State : std::uint8_t { Open, Used, Revoked };

    AccountId inviter;
    /// The only one that may use it, if any.
    QString name;
    WallTime expires{};
    State state = State::Open;
};

struct TeamMembership {
    AccountId account;
    QString name;
    TeamRole role = TeamRole::None;
    /// Whom an admin wants in the place of a lost owner, or zeros. Only the server knows from when.
    AccountId nominee;
    WallTime due{};
};

/// Who may do what in a team. The server keeps the book in its tables and each client in memory, so that both
/// follow one rule and no client need trust the server to.
class TeamBook {
public:
    virtual ~TeamBook() = default;

    /// Whether a record whose signatures have been verified can come next. Only the server can tell the time,
    /// so expiry is left to it.
    Result<> check(const TeamRecord& record);
    /// For one that has passed check().
    void apply(const TeamRecord& record);

    TeamRole roleOf(const AccountId& account) { return membership(account).role; }
    /// From when a majority of the admins wants this one as the owner.
    std::optional<WallTime> successionOf(const AccountId& admin);

    virtual std::optional<TeamId> id() = 0;
    virtual bool holds(const TeamRecordId& record) = 0;
    virtual TeamMembership membership(const AccountId& account) = 0;
    /// The owner too.
    virtual std::vector<TeamMembership> admins() = 0;
    virtual std::optional<AccountId> colleagueNamed(const QString& name) = 0;
    virtual std::optional<TeamInvite> invite(const InviteKey& key) = 0;

protected:
    /// An empty `name` leaves the one that it has. It withdraws their nomination.
    void setRole(const AccountId& account, TeamRole role, const QString& name = {});
    virtual void setMembership(const TeamMembership& membership) = 0;
    virtual void setInvite(const InviteKey& key, const TeamInvite& invite) = 0;
    virtual void revokeInvitesOf(const AccountId& inviter) = 0;

private:
    Result<> checkJoin(const TeamRecord& join);
    Result<> checkNewcomer(const TeamRecord& record);
    Result<> checkChangeOfRole(const TeamRecord& record);
    Result<> checkReclaim(const TeamRecord& record);
    Result<> checkReplacement(const TeamRecord& record);
    Result<> checkSuccession(const TeamRecord& record);
    void changeOwner(const AccountId& next, TeamRole formerBecomes);
    void withdrawNominations();
};

} // namespace sotto::protocol
