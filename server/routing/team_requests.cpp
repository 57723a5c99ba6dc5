#include "server/routing/team_requests.h"

namespace sotto::server {
namespace {

using protocol::TeamRecord;
using protocol::TeamRole;
using AccountChanges = std::vector<AccountChange>;

constexpr qsizetype TeamPageSize = 256 * KiB;

QJsonObject teamPage(Store& store, const protocol::AccountId& asker, qint64 after,
                     const std::optional<crypto::Digest>& last) {
    TeamTable team = store.team();
    if (team.roleOf(asker) == TeamRole::Guest)
        return {{u"guest"_s, true}};
    const qint64 start = team.digestAt(after) == last && last ? after : 0;
    QJsonArray records;
    for (const QByteArray& record : team.after(start, TeamPageSize))
        records.append(protocol::toBase64(record));
    return {{u"after"_s, start},
            {u"records"_s, records},
            {u"more"_s, start + records.size() < team.size()},
            {u"may_found"_s, !team.id() && store.settings().isFounder(asker)}};
}

/// Another device's record is taken only after a restore. If that device was unlinked it may be a thief's,
/// and only its own account can speak for it.
bool mayHandIn(Store& store, const TeamRecord& record, const protocol::DeviceAddress& asker, WallTime now) {
    const auto devices = storedDeviceList(store, record.author.account);
    const bool isListed = devices && devices->find(record.author.device) != nullptr &&
                          !devices->disowns(record.author.device, record.authorDevices);
    if (record.author == asker && !record.comesWithJoin())
        return isListed;
    // Only a join shows that its key follows the account's recovery link.
    if (record.kind == TeamRecord::Kind::Reclaim && store.team().roleOf(asker.account) < TeamRole::Admin)
        return false;
    return readmits(store, now) && (!devices || record.author.account == asker.account || isListed);
}

/// What was done since a restore can void a record from before it. Later ones follow that, and need it all
/// the same.
bool mayKeepVoid(Store& store, const TeamRecord& record, const protocol::DeviceAddress& asker, WallTime now) {
    TeamTable team = store.team();
    return readmits(store, now) && team.roleOf(asker.account) >= TeamRole::Admin &&
           team.id() == record.team && team.size() < protocol::MaxTeamRecords && !team.check(record) &&
           std::ranges::all_of(record.parents, [&](const auto& parent) { return team.holds(parent); });
}

/// What the server asks beyond the team's own rule.
Result<> checkSubmission(Store& store, const TeamRecord& record, const protocol::DeviceAddress& asker,
                         WallTime now) {
    if (const auto checked = checkTeamRecord(store, record); !checked)
        return checked;
    if (record.kind == TeamRecord::Kind::Found && !store.settings().isFounder(record.subject))
        return ErrorCode::NotTheFounder;
    // A colleague who hands a join in again has seen that it was in time.
    if (record.kind == TeamRecord::Kind::Join && !protocol::isColleague(store.team().roleOf(asker.account)) &&
        store.team().invite(record.invite).value().expires <= now)
        return ErrorCode::InviteExpired;
    // Only the server can keep an owner's time to object.
    if (record.kind == TeamRecord::Kind::Succeed && store.team().successionOf(record.subject) > now)
        return ErrorCode::NoMajority;
    const auto subject = store.accounts().find(record.subject);
    return subject && !record.name.isEmpty() && subject->name.toString() != record.name ? ErrorCode::Malformed
                                                                                        : Result<>();
}

Result<AccountChanges> takeTeamRecord(Store& store, const crypto::Provider& crypto, const TeamRecord& record,
                                      const protocol::DeviceAddress& asker, bool isRepeat, WallTime now) {
    store.lockRegistry();
    AccountChanges changes;
    if (store.team().holds(record.id))
        return changes;
    if (!mayHandIn(store, record, asker, now))
        return ErrorCode::NotATeamAdmin;
    if (isRepeat && mayKeepVoid(store, record, asker, now)) {
        store.team().keep(crypto, record);
        return changes;
    }
    if (const auto checked = checkSubmission(store, record, asker, now); !checked)
        return checked.error();
    changes = enactTeamRecord(store, crypto, record);
    if (record.kind == TeamRecord::Kind::Nominate)
        store.team().setDue(record.author.account, now + protocol::ObjectionPeriod);
    return changes;
}

} // namespace

void TeamRequests::read(const Request& request, const QJsonObject& fields) {
    request.session->followsTeam = true;
    request.defer(
        m_node.jobs, Effect::Reads,
        [asker = request.session->member().address.account,
         after = protocol::naturalNumber(fields["after"_L1]),
         last = crypto::Digest::fromHex(fields["digest"_L1].toString())](
            Store& store) -> Result<QJsonObject> { return teamPage(store, asker, after, last); },
        std::identity());
}

void TeamRequests::put(const Request& request, const QJsonObject& fields) {
    auto record = TeamRecord::verify(m_node.crypto, protocol::fromBase64(fields["record"_L1]));
    if (!record) {
        request.fail(record.error().code);
        return;
    }
    const Effect effect = record->kind == TeamRecord::Kind::Remove ? Effect::Frees : Effect::Adds;
    // These may change no role here, and members must know all the same.
    const bool isNews = effect == Effect::Frees || record->kind == TeamRecord::Kind::Nominate;
    request.defer(
        m_node.jobs, effect,
        [&crypto = m_node.crypto, record = *std::move(record), asker = request.session->member().address,
         isRepeat = fields["repeat"_L1].toBool(), now = m_node.clock.now()](Store& store) {
            return takeTeamRecord(store, crypto, record, asker, isRepeat, now);
        },
        [this, isNews](const Result<AccountChanges>& changes) -> Result<QJsonObject> {
            if (!changes)
                return changes.error();
            for (const AccountChange& change : *changes)
                m_membership.publish(change);
            if (isNews)
                m_membership.announceTeam();
            return QJsonObject();
        });
}

} // namespace sotto::server
