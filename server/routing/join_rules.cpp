#include "server/routing/join_rules.h"

#include "common/protocol/authority_change.h"
#include "server/routing/limits.h"

#include <algorithm>

namespace sotto::server {
namespace {

/// The invite to use up, or nothing if a certificate or a team record stands in for one.
Result<std::optional<Invite>> checkInvitation(Store& store, const Applicant& applicant, WallTime now) {
    if (applicant.teamRecord || (!applicant.tokenHash && applicant.certified))
        return std::optional<Invite>();
    const auto invite = applicant.tokenHash ? store.invites().find(*applicant.tokenHash) : std::nullopt;
    if (!invite)
        return ErrorCode::InviteUnknown;
    if (invite->usesLeft <= 0)
        return ErrorCode::InviteUsed;
    if (invite->expires <= now)
        return ErrorCode::InviteExpired;
    return invite;
}

/// A list proves nothing about who holds its keys, so it may not claim one that is or was another device's.
Result<> checkKeysAreFree(Store& store, const std::optional<Client>& client, const KeyedDeviceList& devices) {
    for (std::size_t index = 0; index < devices.keys.size(); ++index) {
        const crypto::Digest& key = devices.keys[index];
        const Device* known = client ? client->device(devices.list.devices[index].id) : nullptr;
        if (known != nullptr && known->key == key)
            continue;
        if (std::ranges::count(devices.keys, key) > 1 || store.accounts().ownerOfKey(key) ||
            store.accounts().wasDropped(key))
            return ErrorCode::BadKey;
    }
    return {};
}

Result<> checkTeamInvite(Store& store, const protocol::TeamRecord& join, WallTime now) {
    if (const auto checked = checkTeamRecord(store, join); !checked)
        return checked;
    return store.team().invite(join.invite).value().expires > now ? Result<>() : ErrorCode::InviteExpired;
}

/// A server that has gone back is given lists again that a former CA released.
QByteArrayList releasingAuthorities(Store& store) {
    SettingTable settings = store.settings();
    QByteArrayList certificates{settings.authorityCertificate()};
    for (const QByteArray& encoded :
         settings.wentBackAt() != WallTime::zero() ? settings.authorityChanges() : QByteArrayList())
        certificates.append(
            protocol::AuthorityChange::verify(encoded).value_or(protocol::AuthorityChange()).previous);
    return certificates;
}

/// A thief who has the identity key must not replace the recovery link, unless the old one has had its time
/// to object.
Result<> checkKeyChanges(Store& store, const protocol::DeviceList& list, const protocol::DeviceList& known) {
    for (std::size_t index = std::max<std::size_t>(known.keyChanges.size(), 1);
         index < list.keyChanges.size(); ++index) {
        const protocol::KeyChange& change = list.keyChanges[index];
        if (change.isEndorsed())
            continue;
        const QByteArray statement = change.statement(list.beforeKeyChange(index));
        if (std::ranges::none_of(releasingAuthorities(store), [&](const QByteArray& authority) {
                return crypto::hasSigned(authority, statement, change.release);
            }))
            return ErrorCode::RecoveryLinkExists;
    }
    return {};
}

Result<> checkFollowsRecovery(Store& store, const crypto::Provider& crypto, const protocol::DeviceList& list,
                              const Recovery& recovery) {
    const auto known = protocol::DeviceList::parse(recovery.deviceList);
    if (!known || !list.checkFollows(crypto, *known))
        return ErrorCode::Removed;
    return checkKeyChanges(store, list, *known);
}

void keepForRecovery(Store& store, const crypto::Provider& crypto, const KeyedDeviceList& devices,
                     const QByteArray& sealedIdentity) {
    if (devices.list.keyChanges.empty())
        return;
    const protocol::KeyChange& latest = devices.list.keyChanges.back();
    const auto isNamed = [&](const QByteArray& sealed) {
        return sealed.size() <= protocol::MaxSealedIdentitySize &&
               crypto.sha256({sealed}) == latest.sealedIdentity;
    };
    Recovery recovery = store.recoveries().find(devices.account).value_or(Recovery{devices.account});
    // Or a thief could leave the account without room for its next backup.
    if (const auto known = protocol::DeviceList::parse(recovery.deviceList);
        known && known->generation() < devices.list.generation())
        store.recoveries().waiveCharges(devices.account);
    if (!isNamed(recovery.sealedIdentity))
        recovery = {devices.account, {}, isNamed(sealedIdentity) ? sealedIdentity : QByteArray()};
    recovery.deviceList = devices.list.encoded;
    store.recoveries().save(recovery, latest.recoveryKey);
}

AccountChange removeAccount(Store& store, const crypto::Provider& crypto, const Client& client) {
    store.scrubAfterCommit();
    if (client.role != protocol::TeamRole::Replaced)
        store.recoveries().erase(client.account);
    store.log(crypto).addRemoval(client.name.toString(), client.account);
    return store.accounts().remove(client);
}

AccountChange addAccount(Store& store, const crypto::Provider& crypto, const Applicant& applicant) {
    const KeyedDeviceList& devices = applicant.devices;
    keepForRecovery(store, crypto, devices, applicant.sealedIdentity);
    store.log(crypto).addDevices(applicant.name.toString(), devices.account, devices.list.encoded);
    return store.accounts().add(applicant.name, devices);
}

/// The recovery link of someone whom the team has replaced has made them a new identity key.
Result<AccountChange> reclaim(Store& store, const crypto::Provider& crypto, const Applicant& applicant,
                              const protocol::TeamRecord& record) {
    const auto recovery = store.recoveries().find(record.subject);
    const auto known = recovery ? protocol::DeviceList::parse(recovery->deviceList) : ErrorCode::Removed;
    const protocol::DeviceList& list = applicant.devices.list;
    if (!known || list.generation() <= known->generation())
        return ErrorCode::Removed;
    for (const Result<>& check :
         {checkFollowsRecovery(store, crypto, list, *recovery),
          checkKeysAreFree(store, std::nullopt, applicant.devices), store.team().check(record)}) {
        if (!check)
            return check.error();
    }
    const auto holder = store.accounts().ownerOfName(applicant.name);
    if (holder && holder != store.team().colleagueNamed(record.name))
        return ErrorCode::NameTaken;
    const std::vector<AccountChange> others = enactTeamRecord(store, crypto, record);
    AccountChange change = addAccount(store, crypto, applicant);
    change.displaced = holder;
    for (const AccountChange& other : others)
        std::ranges::copy(other.droppedKeys, std::back_inserter(change.droppedKeys));
    return change;
}

Result<AccountChange> registerAccount(Store& store, const crypto::Provider& crypto,
                                      const Applicant& applicant, WallTime now) {
    const protocol::AccountId& account = applicant.devices.account;
    // It was replaced, and a restore has kept only the record by which it reclaimed its name.
    const auto recovery = store.recoveries().find(account);
    if (const auto follows =
            recovery ? checkFollowsRecovery(store, crypto, applicant.devices.list, *recovery) : Result<>();
        !follows)
        return follows.error();
    const bool returns = recovery && store.team().colleagueNamed(applicant.name.toString()) == account;
    const auto invite = returns ? std::optional<Invite>() : checkInvitation(store, applicant, now);
    if (!invite)
        return invite.error();
    if (store.accounts().ownerOfName(applicant.name))
        return ErrorCode::NameTaken;
    if (const auto free = checkKeysAreFree(store, std::nullopt, applicant.devices); !free)
        return free.error();
    if (const std::optional<Invite>& used = *invite)
        store.invites().useOnce(used->id);
    else if (!returns && !applicant.teamRecord && !readmits(store, now))
        return ErrorCode::UnknownDevice;
    if (applicant.tokenHash && store.settings().isFounder(*applicant.tokenHash))
        store.settings().setFounder(account);
    if (TeamTable team = store.team();
        (team.id() || applicant.wasGuest) && team.roleOf(account) == protocol::TeamRole::None)
        team.addGuest(account);
    return addAccount(store, crypto, applicant);
}

/// A repeated join keeps the signed prekey that is there, which may be newer.
void supplyFirstPrekey(Store& store, const crypto::Provider& crypto, const Applicant& applicant,
                       AccountChange& change) {
    const Device* device = change.client ? change.client->device(applicant.device) : nullptr;
    if (device == nullptr || !device->prekeys.empty())
        return;
    store.prekeys().publish(device->mailbox, applicant.suite, crypto.sha256({applicant.signedPrekey}),
                            {applicant.signedPrekey});
    change.client = store.accounts().find(change.account);
}

crypto::Digest keyOfApplicant(const Applicant& applicant) {
    const auto& records = applicant.devices.list.devices;
    return applicant.devices.keys.at(applicant.devices.list.find(applicant.device) - records.data());
}

} // namespace

Result<AccountChange> admit(Store& store, const crypto::Provider& crypto, const Applicant& applicant,
                            WallTime now) {
    store.lockRegistry();
    const protocol::AccountId& account = applicant.devices.account;
    const crypto::Digest key = keyOfApplicant(applicant);
    if (applicant.teamRecord && applicant.teamRecord->kind == protocol::TeamRecord::Kind::Reclaim) {
        auto change = reclaim(store, crypto, applicant, *applicant.teamRecord);
        if (change)
            supplyFirstPrekey(store, crypto, applicant, *change);
        return change;
    }
    if (store.accounts().wasRemoved(account) || protocol::isOut(store.team().roleOf(account)) ||
        store.accounts().wasDropped(key))
        return ErrorCode::Removed;

    // For an account that is registered, its identity key's signature on the list stands in for an invite.
    const auto client = store.accounts().find(account);
    const bool joinsTeam = applicant.teamRecord && !protocol::isColleague(store.team().roleOf(account));
    if (client && joinsTeam && client->name != applicant.name)
        return ErrorCode::Malformed;
    if (const auto invited = joinsTeam ? checkTeamInvite(store, *applicant.teamRecord, now) : Result<>();
        !invited)
        return invited.error();
    auto change = client ? adoptDeviceList(store, crypto, applicant.devices, applicant.sealedIdentity)
                         : registerAccount(store, crypto, applicant, now);
    const Device* known = client ? client->device(applicant.device) : nullptr;
    if (change.is(ErrorCode::StaleDeviceList) && known != nullptr && known->key == key)
        change = AccountChange{account, client};
    if (change && joinsTeam) {
        enactTeamRecord(store, crypto, *applicant.teamRecord);
        change->client = store.accounts().find(account);
    }
    if (change)
        supplyFirstPrekey(store, crypto, applicant, *change);
    return change;
}

Result<AccountChange> adoptDeviceList(Store& store, const crypto::Provider& crypto,
                                      const KeyedDeviceList& devices, const QByteArray& sealedIdentity) {
    store.lockRegistry();
    const auto client = store.accounts().find(devices.account);
    const auto known = storedDeviceList(store, devices.account);
    if (!client || !known)
        return ErrorCode::Removed;
    if (const auto follows = devices.list.checkFollows(crypto, *known); !follows)
        return follows.error();
    if (devices.list.number == known->number) {
        if (!sealedIdentity.isEmpty())
            keepForRecovery(store, crypto, devices, sealedIdentity);
        return AccountChange{devices.account, client};
    }
    if (const auto allowed = checkKeyChanges(store, devices.list, *known); !allowed)
        return allowed.error();
    if (const auto free = checkKeysAreFree(store, client, devices); !free)
        return free.error();
    keepForRecovery(store, crypto, devices, sealedIdentity);
    store.log(crypto).addDevices(client->name.toString(), devices.account, devices.list.encoded);
    return store.accounts().replaceDevices(*client, devices);
}

bool readmits(Store& store, WallTime now) {
    const WallTime wentBack = store.settings().wentBackAt();
    return wentBack != WallTime::zero() && now < wentBack + ReadmissionPeriod;
}

Result<> checkTeamRecord(Store& store, const protocol::TeamRecord& record) {
    // Removing someone must work even then.
    const bool removes = record.kind == protocol::TeamRecord::Kind::Remove &&
                         (store.accounts().deviceList(record.subject) ||
                          protocol::isColleague(store.team().roleOf(record.subject)));
    const bool isFull = !removes && store.team().size() >= protocol::MaxTeamRecords;
    return isFull ? ErrorCode::TeamFull : store.team().check(record);
}

std::vector<AccountChange> enactTeamRecord(Store& store, const crypto::Provider& crypto,
                                           const protocol::TeamRecord& record) {
    using enum protocol::TeamRecord::Kind;
    TeamTable team = store.team();
    std::set concerned{record.author.account, record.subject};
    if (const auto holder = record.kind == Reclaim ? team.colleagueNamed(record.name) : std::nullopt)
        concerned.insert(*holder);
    for (const protocol::TeamMembership& admin :
         record.kind == Succeed ? team.admins() : std::vector<protocol::TeamMembership>())
        concerned.insert(admin.account);
    team.keep(crypto, record);
    team.apply(record);
    if (record.kind == Reclaim)
        store.accounts().pardon(record.subject);
    else if (record.kind == Remove)
        store.recoveries().erase(record.subject);
    else if (record.kind == Authority)
        store.settings().setTeamAuthority(record.encoded);

    std::vector<AccountChange> changes;
    for (const protocol::AccountId& account : concerned) {
        if (auto client = store.accounts().find(account); client && protocol::isOut(client->role))
            changes.push_back(removeAccount(store, crypto, *client));
        else if (client)
            changes.push_back({account, std::move(client)});
    }
    return changes;
}

Result<AccountChange> expel(Store& store, const crypto::Provider& crypto, const UserName& name) {
    store.lockRegistry();
    const auto account = store.accounts().ownerOfName(name);
    const auto client = account ? store.accounts().find(*account) : std::nullopt;
    if (!client)
        return Error{ErrorCode::UnknownUser, name.toString()};
    return removeAccount(store, crypto, *client);
}

Result<protocol::DeviceList> storedDeviceList(Store& store, const protocol::AccountId& account) {
    const auto record = store.accounts().deviceList(account);
    return record ? protocol::DeviceList::parse(*record) : ErrorCode::Removed;
}

} // namespace sotto::server
