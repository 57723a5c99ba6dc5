#include "server/routing/join_rules.h"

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

Result<AccountChange> registerAccount(Store& store, const Applicant& applicant, WallTime now) {
    const auto invite = checkInvitation(store, applicant, now);
    if (!invite)
        return invite.error();
    if (store.accounts().ownerOfName(applicant.name))
        return ErrorCode::NameTaken;
    if (const auto free = checkKeysAreFree(store, std::nullopt, applicant.devices); !free)
        return free.error();
    if (const std::optional<Invite>& used = *invite)
        store.invites().useOnce(used->id);
    else if (!applicant.teamRecord && !readmits(store, now))
        return ErrorCode::UnknownDevice;
    const protocol::AccountId& account = applicant.devices.account;
    if (applicant.tokenHash && store.settings().isFounder(*applicant.tokenHash))
        store.settings().setFounder(account);
    if (TeamTable team = store.team();
        (team.id() || applicant.wasGuest) && team.roleOf(account) == protocol::TeamRole::None)
        team.addGuest(account);
    return store.accounts().add(applicant.name, applicant.devices);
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
    if (store.accounts().wasRemoved(account) || store.team().roleOf(account) == protocol::TeamRole::Removed ||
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
    auto change =
        client ? adoptDeviceList(store, crypto, applicant.devices) : registerAccount(store, applicant, now);
    const Device* known = client ? client->device(applicant.device) : nullptr;
    if (change.is(ErrorCode::StaleDeviceList) && known != nullptr && known->key == key)
        change = AccountChange{account, client};
    if (change && joinsTeam) {
        store.team().add(*applicant.teamRecord);
        change->client = store.accounts().find(account);
    }
    if (change)
        supplyFirstPrekey(store, crypto, applicant, *change);
    return change;
}

Result<AccountChange> adoptDeviceList(Store& store, const crypto::Provider& crypto,
                                      const KeyedDeviceList& devices) {
    store.lockRegistry();
    const auto client = store.accounts().find(devices.account);
    const auto known = storedDeviceList(store, devices.account);
    if (!client || !known)
        return ErrorCode::Removed;
    if (const auto follows = devices.list.checkFollows(crypto, *known); !follows)
        return follows.error();
    if (devices.list.number == known->number)
        return AccountChange{devices.account, client};
    if (const auto free = checkKeysAreFree(store, client, devices); !free)
        return free.error();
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

Result<AccountChange> expel(Store& store, const UserName& name) {
    store.lockRegistry();
    const auto account = store.accounts().ownerOfName(name);
    const auto client = account ? store.accounts().find(*account) : std::nullopt;
    if (!client)
        return Error{ErrorCode::UnknownUser, name.toString()};
    store.scrubAfterCommit();
    return store.accounts().remove(*client);
}

Result<protocol::DeviceList> storedDeviceList(Store& store, const protocol::AccountId& account) {
    const auto record = store.accounts().deviceList(account);
    return record ? protocol::DeviceList::parse(*record) : ErrorCode::Removed;
}

} // namespace sotto::server
