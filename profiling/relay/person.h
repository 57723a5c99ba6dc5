#pragma once

#include "common/protocol/invite_link.h"
#include "common/protocol/room_entry.h"
#include "common/protocol/slot_claim.h"
#include "profiling/relay/key_forge.h"
#include "profiling/relay/raw_client.h"

namespace sotto::bench {

/// One device of an account, with real signed records and forged keys.
class Person {
public:
    Person(const crypto::Provider& crypto, KeyForge& forge, QString userName);

    /// Adds a device to this one's list, and gives that device.
    Person linkDevice(KeyForge& forge);
    /// Signs the next device list, which is this one after `change`.
    void changeDevices(const std::function<void(protocol::DeviceList&)>& change);

    protocol::DeviceAddress address() const { return {list.account(*m_crypto), device}; }
    /// A new one each time.
    QByteArray signPrekey() const;
    QByteArray signClaim(const protocol::SlotClaim& claim) const { return claim.sign(list, *load(key)); }
    /// Fills in who wrote it, and signs.
    void signEntry(protocol::RoomEntry& entry) const;
    /// Without the invite's token if `useToken` is false.
    protocol::JoinRequest joinRequest(const protocol::InviteLink& invite, bool useToken = true) const;
    /// Keeps the certificate and gives an empty string, or gives the server's error.
    QString join(const protocol::InviteLink& invite);
    /// The fields of a `restore` request.
    QJsonObject restoreRequest(const crypto::Digest& authority, ByteView challenge) const;
    ClientCredential credential() const { return {certificate, key.privateDer}; }

    QString name;
    protocol::DeviceId device = 1;
    ForgedKey key;
    protocol::DeviceList list;
    QByteArray certificate;

private:
    std::unique_ptr<crypto::RsaPrivateKey> load(const ForgedKey& forged) const;
    protocol::DeviceRecord record() const;

    const crypto::Provider* m_crypto;
    ForgedKey m_identity;
};

} // namespace sotto::bench
