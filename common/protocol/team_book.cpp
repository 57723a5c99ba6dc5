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
    if (!std::ranges::all_of(record.parents, [this](const TeamRecordId& parent) { return holds(parent); }))
        return ErrorCode::TeamBehind;
    if (roleOf(record.author.account) < TeamRole::Admin)
        return ErrorCode::NotATeamAdmin;
    switch (record.kind) {
    case Invite:
        if (invite(record.invite))
            return ErrorCode::Malformed;
        return hasColleagueNamed(record.name) ? Error{ErrorCode::NameTaken, record.name} : Result<>();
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
        return role == TeamRole::Removed ? ErrorCode::Removed : ErrorCode::AlreadyAColleague;
    return hasColleagueNamed(record.name) ? Error{ErrorCode::NameTaken, record.name} : Result<>();
}

Result<> TeamBook::checkChangeOfRole(const TeamRecord& record) {
    const TeamRole role = roleOf(record.subject);
    const bool removes = record.kind == TeamRecord::Kind::Remove;
    if (role == TeamRole::Owner)
        return ErrorCode::IsTheTeamOwner;
    if ((!removes || role == TeamRole::Admin) && roleOf(record.author.account) != TeamRole::Owner)
        return ErrorCode::NotTheTeamOwner;
    if (role == TeamRole::Removed)
        return ErrorCode::Removed;
    return removes || isColleague(role) ? Result<>() : ErrorCode::NotAColleague;
}

void TeamBook::apply(const TeamRecord& record) {
    using enum TeamRecord::Kind;
    if (auto closed = record.kind == Join || record.kind == Revoke ? invite(record.invite) : std::nullopt) {
        closed->state = record.kind == Join ? TeamInvite::State::Used : TeamInvite::State::Revoked;
        setInvite(record.invite, *closed);
    }
    if (record.kind == Demote || record.kind == Remove)
        revokeInvitesOf(record.subject);
    switch (record.kind) {
    case Found: setRole(record.subject, TeamRole::Owner, record.name); break;
    case Invite: setInvite(record.invite, {record.author.account, record.name, record.expires}); break;
    case Join:
    case Vouch: setRole(record.subject, TeamRole::Colleague, record.name); break;
    case Promote: setRole(record.subject, TeamRole::Admin, {}); break;
    case Demote: setRole(record.subject, TeamRole::Colleague, {}); break;
    case HandOver:
        setRole(record.author.account, TeamRole::Admin, {});
        setRole(record.subject, TeamRole::Owner, {});
        break;
    case Remove: setRole(record.subject, TeamRole::Removed, {}); break;
    default: break;
    }
}

} // namespace sotto::protocol
