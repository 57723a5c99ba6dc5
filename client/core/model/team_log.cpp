#include "client/core/model/team_log.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView TeamSetting("team");

QString settingOfRecord(qint64 index) {
    return TeamSetting + u' ' + QString::number(index);
}

} // namespace

TeamStatus TeamStatus::load(Tx tx) {
    const SecretBytes stored = tx.settings().get(TeamSetting);
    Reader reader(stored.view());
    const auto id = reader.fixed<protocol::TeamId>();
    return {id == protocol::TeamId() ? std::nullopt : std::optional(id),
            reader.flag(),
            reader.flag(),
            reader.flag(),
            static_cast<qint64>(std::min<std::uint64_t>(reader.u64(), 2 * protocol::MaxTeamRecords)),
            static_cast<qint64>(std::min<std::uint64_t>(reader.u64(), protocol::MaxJsonInteger)),
            reader.fixed<crypto::Digest>()};
}

void TeamStatus::save(Tx tx) const {
    tx.settings().set(TeamSetting, Writer()
                                       .raw(id.value_or(protocol::TeamId()))
                                       .flag(isAdopted)
                                       .flag(joinedByLink)
                                       .flag(isGuest)
                                       .u64(size)
                                       .u64(place)
                                       .raw(digest)
                                       .take());
}

QStringList TeamStatus::settings() const {
    QStringList names{TeamSetting};
    for (qint64 index = 0; index < size; ++index)
        names.append(settingOfRecord(index));
    return names;
}

bool TeamStatus::isItsSetting(const QString& name) {
    return name.section(u' ', 0, 0) == TeamSetting;
}

TeamLog TeamLog::load(Tx tx, const crypto::Provider& crypto) {
    TeamLog log;
    log.status = TeamStatus::load(tx);
    for (qint64 index = 0; index < log.status.size; ++index) {
        const auto record = protocol::TeamRecord::parse(
            crypto, tx.settings().get(settingOfRecord(index)).view().toByteArray());
        if (!record) {
            // Damage has taken it. The server has the rest.
            log.status.size = index;
            log.status.place = 0;
            break;
        }
        log.keep(*record);
    }
    return log;
}

bool TeamLog::take(Tx tx, const protocol::TeamRecord& record) {
    const bool founds = record.kind == protocol::TeamRecord::Kind::Found;
    const bool isNext =
        founds
            ? m_records.empty() && status.id.value_or(record.id) == record.id
            : id() == record.team &&
                  std::ranges::all_of(record.parents, [this](const auto& parent) { return holds(parent); });
    // Anyone can sign a join that has no invite, or reclaim a name that they never had.
    const bool isStray = record.kind == protocol::TeamRecord::Kind::Join
                             ? !invite(record.invite)
                             : record.comesWithJoin() && !hasBeenOut(record.subject);
    if (!isNext || isStray || holds(record.id) || status.size >= 2 * protocol::MaxTeamRecords)
        return false;
    tx.settings().set(settingOfRecord(status.size++), record.encoded);
    keep(record);
    status.id = id();
    return true;
}

/// After a restore the server may have taken one that does not count here, and others may follow it.
void TeamLog::keep(const protocol::TeamRecord& record) {
    if (check(record))
        apply(record);
    m_records.push_back(record);
    m_ids.insert(record.id);
    m_authors.insert(record.author.account);
    for (const protocol::TeamRecordId& parent : record.parents)
        m_followed.insert(parent);
}

std::optional<protocol::TeamId> TeamLog::id() {
    return m_records.empty() ? std::nullopt : std::optional(m_records.front().id);
}

std::optional<protocol::TeamInvite> TeamLog::invite(const protocol::InviteKey& key) {
    return m_invites.contains(key) ? std::optional(m_invites.value(key)) : std::nullopt;
}

std::vector<protocol::TeamRecordId> TeamLog::heads() const {
    std::vector<protocol::TeamRecordId> found;
    for (auto record = m_records.rbegin();
         record != m_records.rend() && std::ssize(found) < protocol::MaxTeamParents; ++record) {
        if (!m_followed.contains(record->id))
            found.push_back(record->id);
    }
    return found;
}

QList<protocol::AccountId> TeamLog::signers() const {
    QList<protocol::AccountId> found;
    std::ranges::copy_if(m_authors, std::back_inserter(found), [this](const protocol::AccountId& author) {
        return m_people.value(author).role >= protocol::TeamRole::Admin;
    });
    return found;
}

bool TeamLog::holdsJoinOf(const protocol::AccountId& account) const {
    return std::ranges::any_of(m_records, [&](const protocol::TeamRecord& record) {
        return record.kind == protocol::TeamRecord::Kind::Join && record.author.account == account;
    });
}

std::vector<protocol::TeamMembership> TeamLog::admins() {
    std::vector<protocol::TeamMembership> found;
    std::ranges::copy_if(m_people, std::back_inserter(found), [](const protocol::TeamMembership& person) {
        return person.role >= protocol::TeamRole::Admin;
    });
    return found;
}

std::optional<protocol::AccountId> TeamLog::colleagueNamed(const QString& name) {
    return m_names.contains(name) ? std::optional(m_names.value(name)) : std::nullopt;
}

void TeamLog::setMembership(const protocol::TeamMembership& membership) {
    if (const protocol::TeamMembership before = std::exchange(m_people[membership.account], membership);
        protocol::isColleague(before.role))
        m_names.remove(before.name);
    if (protocol::isColleague(membership.role))
        m_names.insert(membership.name, membership.account);
    if (protocol::isOut(membership.role)) {
        m_putOut.insert(membership.account);
        ++m_removalCount;
    }
}

void TeamLog::revokeInvitesOf(const protocol::AccountId& inviter) {
    for (protocol::TeamInvite& invite : m_invites) {
        if (invite.inviter == inviter && invite.state == protocol::TeamInvite::State::Open)
            invite.state = protocol::TeamInvite::State::Revoked;
    }
}

bool namesAuthority(store::Transaction<store::PeerStore> tx, const crypto::Provider& crypto,
                    const QByteArray& record, const crypto::Digest& authority) {
    TeamLog team = TeamLog::load(tx, crypto);
    const auto named = protocol::TeamRecord::verify(crypto, record);
    // One that is here already came from a server that had that CA, or a later one.
    if (!team.status.isAdopted || !named || named->kind != protocol::TeamRecord::Kind::Authority ||
        named->subject.bytes != authority.bytes || named->team != team.id() || team.holds(named->id) ||
        team.roleOf(named->author.account) != protocol::TeamRole::Owner)
        return false;
    const auto owner = tx.peers().find(named->author.account);
    return owner && (owner->devices.number == 0 ||
                     !owner->devices.disowns(named->author.device, named->authorDevices));
}

} // namespace sotto::core
