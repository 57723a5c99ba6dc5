#include "common/protocol/team_book.h"

namespace sotto::protocol {

Result<> TeamBook::check(const TeamRecord& record) {
    using enum TeamRecord::Kind;
    const auto team = id();
    if (record.kind == Found)
        return team ? ErrorCode::TeamExists : Result<>();
    if (team != record.team)
        return record.kind == Join ? ErrorCode::InviteUnknown : ErrorCode::NoTeam;
    if (record.kind == Join)
        return checkJoin(record);
    if (record.kind == Reclaim)
        return checkReclaim(record);
    if (!std::ranges::all_of(record.parents, [this](const TeamRecordId& parent) { return holds(parent); }))
        return ErrorCode::TeamBehind;
    if (roleOf(record.author.account) < TeamRole::Admin)
        return ErrorCode::NotATeamAdmin;
    switch (record.kind) {
    case Invite:
        if (invite(record.invite))
            return ErrorCode::Malformed;
        return colleagueNamed(record.name) ? Error{ErrorCode::NameTaken, record.name} : Result<>();
    case Revoke: {
        const auto revoked = invite(record.invite);
        if (!revoked || revoked->state == TeamInvite::State::Used)
            return revoked ? ErrorCode::InviteUsed : ErrorCode::InviteUnknown;
        return {};
    }
    case Vouch: return checkNewcomer(record);
    case Promote:
    case Demote:
    case HandOver:
    case Remove: return checkChangeOfRole(record);
    case Replace: return checkReplacement(record);
    case Nominate:
    case Succeed: return checkSuccession(record);
    case Object:
    case Authority:
        return roleOf(record.author.account) == TeamRole::Owner ? Result<>() : ErrorCode::NotTheTeamOwner;
    default: return ErrorCode::NewerFormat;
    }
}

Result<> TeamBook::checkJoin(const TeamRecord& join) {
    const auto used = invite(join.invite);
    if (!used)
        return ErrorCode::InviteUnknown;
    if (used->state == TeamInvite::State::Used)
        return ErrorCode::InviteUsed;
    if (used->state == TeamInvite::State::Revoked)
        return ErrorCode::InviteRevoked;
    return used->name.isEmpty() || used->name == join.name ? checkNewcomer(join)
                                                           : ErrorCode::InviteForAnother;
}

Result<> TeamBook::checkNewcomer(const TeamRecord& record) {
    const TeamRole role = roleOf(record.subject);
    if (role > TeamRole::Guest)
        return isOut(role) ? ErrorCode::Removed : ErrorCode::AlreadyAColleague;
    return colleagueNamed(record.name) ? Error{ErrorCode::NameTaken, record.name} : Result<>();
}

Result<> TeamBook::checkChangeOfRole(const TeamRecord& record) {
    const TeamRole role = roleOf(record.subject);
    const bool removes = record.kind == TeamRecord::Kind::Remove;
    if (role == TeamRole::Owner)
        return ErrorCode::IsTheTeamOwner;
    const bool isForAdmins = removes || record.kind == TeamRecord::Kind::Replace;
    if ((!isForAdmins || role == TeamRole::Admin) && roleOf(record.author.account) != TeamRole::Owner)
        return ErrorCode::NotTheTeamOwner;
    if (role == TeamRole::Removed)
        return ErrorCode::Removed;
    return removes || isColleague(role) ? Result<>() : ErrorCode::NotAColleague;
}

Result<> TeamBook::checkReplacement(const TeamRecord& record) {
    if (const auto allowed = checkChangeOfRole(record); !allowed)
        return allowed;
    return invite(record.invite) || membership(record.subject).name != record.name ? ErrorCode::Malformed
                                                                                   : Result<>();
}

Result<> TeamBook::checkReclaim(const TeamRecord& record) {
    const TeamMembership former = membership(record.subject);
    if (former.role != TeamRole::Replaced || former.name != record.name)
        return ErrorCode::Removed;
    const auto holder = colleagueNamed(record.name);
    return holder && roleOf(*holder) == TeamRole::Owner ? Error{ErrorCode::NameTaken, record.name}
                                                        : Result<>();
}

Result<> TeamBook::checkSuccession(const TeamRecord& record) {
    if (roleOf(record.author.account) == TeamRole::Owner || roleOf(record.subject) == TeamRole::Owner)
        return ErrorCode::IsTheTeamOwner;
    if (roleOf(record.subject) != TeamRole::Admin)
        return ErrorCode::NoMajority;
    return record.kind == TeamRecord::Kind::Nominate || successionOf(record.subject) ? Result<>()
                                                                                     : ErrorCode::NoMajority;
}

std::optional<WallTime> TeamBook::successionOf(const AccountId& admin) {
    std::vector<WallTime> votes;
    std::size_t voters = 0;
    for (const TeamMembership& one : admins()) {
        voters += one.role == TeamRole::Admin ? 1 : 0;
        if (one.nominee == admin)
            votes.push_back(one.due);
    }
    std::ranges::sort(votes);
    return votes.size() > voters / 2 ? std::optional(votes[voters / 2]) : std::nullopt;
}

void TeamBook::setRole(const AccountId& account, TeamRole role, const QString& name) {
    setMembership({account, name.isEmpty() ? membership(account).name : name, role});
}

void TeamBook::withdrawNominations() {
    for (const TeamMembership& admin : admins()) {
        if (admin.nominee != AccountId())
            setRole(admin.account, admin.role);
    }
}

void TeamBook::changeOwner(const AccountId& next, TeamRole formerBecomes) {
    withdrawNominations();
    for (const TeamMembership& admin : admins()) {
        if (admin.role != TeamRole::Owner)
            continue;
        setRole(admin.account, formerBecomes);
        if (formerBecomes < TeamRole::Admin)
            revokeInvitesOf(admin.account);
    }
    setRole(next, TeamRole::Owner);
}

void TeamBook::apply(const TeamRecord& record) {
    using enum TeamRecord::Kind;
    const AccountId& author = record.author.account;
    if (auto closed = record.kind == Join || record.kind == Revoke ? invite(record.invite) : std::nullopt) {
        closed->state = record.kind == Join ? TeamInvite::State::Used : TeamInvite::State::Revoked;
        setInvite(record.invite, *closed);
    }
    if (record.kind == Invite || record.kind == Replace)
        setInvite(record.invite, {author, record.name, record.expires});
    if (record.kind == Demote || record.kind == Remove || record.kind == Replace)
        revokeInvitesOf(record.subject);
    if (const auto holder = record.kind == Reclaim ? colleagueNamed(record.name) : std::nullopt) {
        revokeInvitesOf(*holder);
        setRole(*holder, TeamRole::Removed);
    }
    switch (record.kind) {
    case Found: setRole(record.subject, TeamRole::Owner, record.name); break;
    case Join:
    case Reclaim:
    case Vouch: setRole(record.subject, TeamRole::Colleague, record.name); break;
    case Promote: setRole(record.subject, TeamRole::Admin); break;
    case Demote: setRole(record.subject, TeamRole::Colleague); break;
    case HandOver: changeOwner(record.subject, TeamRole::Admin); break;
    case Succeed: changeOwner(record.subject, TeamRole::Colleague); break;
    case Remove: setRole(record.subject, TeamRole::Removed); break;
    case Replace: setRole(record.subject, TeamRole::Replaced); break;
    case Nominate: setMembership({author, membership(author).name, TeamRole::Admin, record.subject}); break;
    case Object: withdrawNominations(); break;
    default: break;
    }
}

} // namespace sotto::protocol
