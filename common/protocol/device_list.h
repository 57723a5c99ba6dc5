#pragma once

#include "common/crypto/provider.h"
#include "common/protocol/ids.h"
#include "common/protocol/key_change.h"
#include "common/protocol/key_set.h"

#include <QStringList>

#include <vector>

namespace sotto::protocol {

struct SignedRecord;

struct DeviceRecord {
    DeviceId id = 0;
    /// Its RsaSigning key, which is also its TLS key, and its X25519 key.
    KeySet keys;
    /// The fields of later versions, which a primary must sign again as they are.
    QByteArray later;

    QByteArray encode() const;
    static std::optional<DeviceRecord> parse(ByteView encoded);

    bool operator==(const DeviceRecord&) const = default;
};

/// Each identity key of an account has this many numbers for its lists, and as many ids for devices. So
/// whatever a thief has signed with one key, the next key's lists are newer.
inline constexpr std::uint32_t NumbersPerGeneration = 100'000;

/// An account's devices, as signed by its identity key.
struct DeviceList {
    /// The identity key that the account began with.
    QByteArray firstKey;
    /// Counts from 1.
    std::uint32_t number = 1;
    /// The hashes of the lists before this one, newest first, up to MaxAncestors.
    std::vector<crypto::Digest> ancestors;
    DeviceId primary = 1;
    /// Above every id that this account has ever used.
    DeviceId nextDeviceId = 2;
    /// In order of id.
    std::vector<DeviceRecord> devices;
    std::vector<KeyChange> keyChanges;

    /// The signed record. sign(), parse() and verify() set it.
    QByteArray encoded;

    void sign(const crypto::RsaPrivateKey& identity);
    /// For a record that was verified before it was stored. Fails with Malformed or NewerFormat.
    static Result<DeviceList> parse(const QByteArray& record);
    /// For a record from outside. Also fails with BadKey or BadSignature.
    static Result<DeviceList> verify(const crypto::Provider& crypto, const QByteArray& record);

    AccountId account(const crypto::Provider& crypto) const;
    const QByteArray& identityKey() const;
    /// How often that has been replaced.
    std::uint32_t generation() const;
    /// Rises whenever a device is unlinked, or the identity key replaced.
    qint64 droppedCount() const { return qint64{nextDeviceId} - 1 - std::ssize(devices); }
    /// Only a new identity key can sign another list.
    bool isExhausted() const;
    /// What the key change at this index follows. See KeyChange::statement().
    QByteArray beforeKeyChange(std::size_t index) const {
        return index == 0 ? firstKey : keyChanges.at(index - 1).encode();
    }
    std::optional<RecoveryKey> recoveryKey() const;
    /// The hash of the signed body, which a successor names.
    crypto::Digest hash(const crypto::Provider& crypto) const;
    const DeviceRecord* find(DeviceId id) const;

    /// An unsigned copy, numbered and chained to follow this list.
    DeviceList successor(const crypto::Provider& crypto) const;
    /// Succeeds if this list is `known` or descends from it. Fails with StaleDeviceList or ForkedDeviceList.
    Result<> checkFollows(const crypto::Provider& crypto, const DeviceList& known) const;
    bool hasDropped(DeviceId id) const { return id < nextDeviceId && find(id) == nullptr; }
    /// Whether a device that signed with `theirList` has been unlinked, or never was this account's. A thief
    /// can list any id under a key that has been replaced.
    bool disowns(DeviceId id, const QByteArray& theirList) const;
};

/// Checks that `deviceList` is the signer's account's, and that the device which it lists signed `record`.
Result<> verifySigner(const crypto::Provider& crypto, const SignedRecord& record, ByteView label,
                      const QByteArray& deviceList, const DeviceAddress& signer);

} // namespace sotto::protocol
