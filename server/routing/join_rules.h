#pragma once

// Who may join, and which device lists the server takes. These run inside jobs, against the store itself,
// so that two claims of one name, key or invite cannot both win.

#include "server/storage/store.h"

namespace sotto::server {

/// A join whose signatures have been verified.
struct Applicant {
    UserName name;
    KeyedDeviceList devices;
    protocol::DeviceId device = 0;
    QByteArray signedPrekey;
    protocol::SuiteId suite = 0;
    std::optional<crypto::Digest> tokenHash;
    /// It connected with this device's key, under a certificate from this server's CA.
    bool certified = false;
    /// Its Join or Reclaim, in the place of a token.
    std::optional<protocol::TeamRecord> teamRecord;
    bool wasGuest = false;
    QByteArray sealedIdentity;
};

/// A refusal changes nothing.
Result<AccountChange> admit(Store& store, const crypto::Provider& crypto, const Applicant& applicant,
                            WallTime now);

/// Takes `devices` if it is the registered account's list or descends from it. A refusal changes nothing.
Result<AccountChange> adoptDeviceList(Store& store, const crypto::Provider& crypto,
                                      const KeyedDeviceList& devices, const QByteArray& sealedIdentity);

/// Whoever holds a backup can make certificates, and whoever lost a device can sign with it. So those count
/// only while the server may have lost members or records.
bool readmits(Store& store, WallTime now);

Result<> checkTeamRecord(Store& store, const protocol::TeamRecord& record);

/// Stores and applies one that has passed that, and removes whom it puts out. Returns the accounts that it
/// has changed.
std::vector<AccountChange> enactTeamRecord(Store& store, const crypto::Provider& crypto,
                                           const protocol::TeamRecord& record);

/// Deletes all that the server holds for that person. Fails with UnknownUser.
Result<AccountChange> expel(Store& store, const crypto::Provider& crypto, const UserName& name);

/// Fails with Removed if the account is not registered.
Result<protocol::DeviceList> storedDeviceList(Store& store, const protocol::AccountId& account);

} // namespace sotto::server
