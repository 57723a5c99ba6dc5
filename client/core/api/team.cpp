#include "client/core/api/team.h"

#include "client/core/api/contacts.h"
#include "client/core/api/rooms.h"
#include "client/core/rooms/room_key_exchange.h"
#include "client/core/sync/team_sync.h"
#include "client/e2ee/labels.h"
#include "client/text/names.h"
#include "common/protocol/invite_link.h"
#include "common/protocol/recovery_requests.h"

namespace sotto::core {

using protocol::TeamRecord;
using protocol::TeamRole;

QLatin1StringView nameOfRole(TeamRole role) {
    switch (role) {
    case TeamRole::Owner: return "owner"_L1;
    case TeamRole::Admin: return "admin"_L1;
    case TeamRole::Colleague: return "colleague"_L1;
    case TeamRole::Removed: return "removed"_L1;
    default: return "guest"_L1;
    }
}

Team::Team(const Context& context, TeamSync& sync, Contacts& contacts, Rooms& rooms, RoomKeyExchange& keys)
    : m_context(context), m_sync(sync), m_contacts(contacts), m_rooms(rooms), m_keys(keys) {}

Result<TeamInfo> Team::info() {
    return m_context.profile.read([this](Tx tx) -> Result<TeamInfo> { return describe(tx); });
}

TeamInfo Team::describe(Tx tx) {
    TeamLog& log = m_sync.log(tx);
    TeamInfo team{.role = log.status.isGuest ? TeamRole::Guest : TeamRole::None,
                  .mayFound = m_sync.mayFound()};
    if (!log.id())
        return team;
    team.title = e2ee::isLabel(log.records().front().title) ? log.records().front().title : u"?"_s;
    team.role = std::max(log.roleOf(m_context.account.address.account), TeamRole::Guest);
    team.isAdopted = log.status.isAdopted;
    for (const auto& [account, person] : log.people().asKeyValueRange()) {
        if (person.role == TeamRole::Owner)
            team.owner = person.name;
        if (const auto peer = team.isAdopted && protocol::isColleague(person.role) ? tx.peers().find(account)
                                                                                   : std::nullopt)
            team.members.append(
                {toContact(*peer), static_cast<int>(peer->devices.devices.size()),
                 person.nominee == protocol::AccountId() ? QString() : log.membership(person.nominee).name});
    }
    for (const auto& [key, invite] : log.invites().asKeyValueRange()) {
        if (team.role >= TeamRole::Admin && invite.state == protocol::TeamInvite::State::Open &&
            invite.expires > m_context.clock.now())
            team.invites.append({key.toHex(), invite.name, invite.expires});
    }
    std::ranges::sort(team.members, {}, [](const TeamMember& member) { return member.contact.name; });
    std::ranges::sort(team.invites, {},
                      [](const OpenInvite& invite) { return std::tie(invite.expires, invite.id); });
    return team;
}

void Team::refresh(Callback<> done) {
    m_sync.fetch(std::move(done));
}

/// Another admin may have acted since the last fetch.
void Team::submit(const Draft& draft, const Callback<>& done) {
    m_sync.fetch([this, draft, done](const Result<>& fetched) {
        const auto record =
            !fetched ? fetched.error() : m_context.profile.read([&](Tx tx) -> Result<TeamRecord> {
                const TeamInfo team = describe(tx);
                if (team.title.isEmpty() && team.role == TeamRole::Guest)
                    return ErrorCode::NotATeamAdmin;
                if (!team.title.isEmpty() && !team.isAdopted)
                    return Error{ErrorCode::TeamNotAdopted, team.owner};
                return draft(tx);
            });
        if (record)
            m_sync.submit(*record, done);
        else
            done(record.error());
    });
}

void Team::submitAbout(const QString& name, TeamRecord record, const Callback<>& done) {
    submit(
        [this, name, record](Tx tx) mutable -> Result<TeamRecord> {
            const auto peer = peerNamed(tx, m_context, name);
            if (!peer)
                return peer.error();
            record.subject = peer->account;
            return record;
        },
        done);
}

void Team::found(const QString& title, const Callback<>& done) {
    submit(
        [this, title = title.trimmed()](Tx /*tx*/) -> Result<TeamRecord> {
            if (text::isBlank(title) || !e2ee::isLabel(title))
                return ErrorCode::BadTitle;
            return TeamRecord{TeamRecord::Kind::Found, m_context.account.address.account,
                              m_context.account.name, title};
        },
        [this, done](const Result<>& founded) {
            const auto room = founded
                                  ? m_rooms.create({.title = u"general"_s, .isOpen = true, .isDefault = true})
                                  : founded.error();
            done(room ? Result<>() : room.error());
        });
}

void Team::submitInvite(const Draft& draft, std::chrono::seconds lifetime, const Callback<QString>& done) {
    const Account& account = m_context.account;
    const auto link = std::make_shared<protocol::InviteLink>(protocol::InviteLink{
        account.server, m_context.crypto.sha256({account.authority}),
        m_context.crypto.randomId<protocol::InviteToken>(), protocol::InviteLink::Kind::Team});
    submit(
        [this, draft, lifetime, link](Tx tx) {
            auto record = draft(tx);
            if (!record)
                return record;
            link->name = record->name;
            link->team = {m_sync.log(tx).id().value_or(protocol::TeamId()).bytes};
            record->invite = protocol::inviteKeyOf(m_context.crypto, link->token);
            record->expires = m_context.clock.now() + lifetime;
            return record;
        },
        [this, link, done](const Result<>& stored) {
            done(!stored ? stored.error() : m_context.profile.write([&](Tx tx) -> Result<QString> {
                m_keys.publishInvite(tx, link->token);
                return link->toString();
            }));
        });
}

void Team::invite(const QString& name, std::chrono::seconds lifetime, const Callback<QString>& done) {
    submitInvite(
        [name](Tx /*tx*/) -> Result<TeamRecord> {
            const auto normal = name.isEmpty() ? Result<QString>(name) : text::newUserName(name);
            return normal ? Result<TeamRecord>(TeamRecord{.kind = TeamRecord::Kind::Invite, .name = *normal})
                          : normal.error();
        },
        lifetime, done);
}

void Team::replace(const QString& name, const Callback<QString>& done) {
    submitInvite(
        [this, name](Tx tx) -> Result<TeamRecord> {
            const auto peer = peerNamed(tx, m_context, name);
            return peer ? Result<TeamRecord>(TeamRecord{TeamRecord::Kind::Replace, peer->account, peer->name})
                        : peer.error();
        },
        UsualInviteLifetime, done);
}

void Team::nominate(const QString& name, const Callback<>& done) {
    const TeamRecord record{TeamRecord::Kind::Nominate, m_context.account.address.account};
    if (name.trimmed().toLower() == m_context.account.name)
        submit([record](Tx /*tx*/) { return TeamRecord(record); }, done);
    else
        submitAbout(name, record, done);
}

void Team::revoke(const QString& invite, const Callback<>& done) {
    submit(
        [this, invite](Tx /*tx*/) -> Result<TeamRecord> {
            const auto link = protocol::InviteLink::parse(invite);
            const auto key = link ? protocol::inviteKeyOf(m_context.crypto, link->token)
                                  : protocol::InviteKey::fromHex(invite.trimmed());
            return TeamRecord{.kind = TeamRecord::Kind::Revoke,
                              .invite = key.value_or(protocol::InviteKey())};
        },
        done);
}

void Team::vouch(const QString& name, const QString& number, const Callback<>& done) {
    const auto verified = m_contacts.verify(name, number);
    submit(
        [this, name, verified](Tx tx) -> Result<TeamRecord> {
            const auto peer = verified ? peerNamed(tx, m_context, name) : verified.error();
            if (!peer || !peer->verified)
                return peer ? Error{ErrorCode::KeyChanged, peer->name} : peer.error();
            return TeamRecord{TeamRecord::Kind::Vouch, peer->account, peer->name};
        },
        [this, name, done](const Result<>& vouched) {
            done(!vouched ? vouched : m_context.profile.write([&](Tx tx) -> Result<> {
                if (const auto peer = peerNamed(tx, m_context, name))
                    m_keys.welcome(tx, peer->account);
                return {};
            }));
        });
}

void Team::remove(const QString& name, const Callback<>& done) {
    submitAbout(name, {TeamRecord::Kind::Remove}, done);
}

void Team::setAdmin(const QString& name, bool admin, const Callback<>& done) {
    submitAbout(name, {admin ? TeamRecord::Kind::Promote : TeamRecord::Kind::Demote}, done);
}

void Team::handOver(const QString& name, const Callback<>& done) {
    submitAbout(name, {TeamRecord::Kind::HandOver}, done);
}

} // namespace sotto::core
