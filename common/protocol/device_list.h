#pragma once

#include "common/crypto/provider.h"
#include "common/protocol/ids.h"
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

/// An account's devices, as signed by its identity key.
struct DeviceList {
    QByteArray identityKey;
    /// Counts from 1.
    std::uint32_t number = 1;
    /// The hashes of the lists before this one, newest first, up to MaxAncestors.
    std::vector<crypto::Digest> ancestors;
    DeviceId primary = 1;
    /// Above every id that this account has ever used.
    DeviceId nextDeviceId = 2;
    /// In order of id.
    std::vector<DeviceRecord> devices;

    /// The signed record. sign(), parse() and verify() set it.
    QByteArray encoded;

    void sign(const crypto::RsaPrivateKey& identity);
    /// For a record that was verified before it was stored. Fails with Malformed or NewerFormat.
    static Result<DeviceList> parse(const QByteArray& record);
    /// For a record from outside. Also fails with BadKey or BadSignature.
    static Result<DeviceList> verify(const crypto::Provider& crypto, const QByteArray& record);

    AccountId account(const crypto::Provider& crypto) const;
    /// The hash of the signed body, which a successor names.
    crypto::Digest hash(const crypto::Provider& crypto) const;
    const DeviceRecord* find(DeviceId id) const;

    /// An unsigned copy, numbered and chained to follow this list.
    DeviceList successor(const crypto::Provider& crypto) const;
    /// Succeeds if this list is `known` or descends from it. Fails with StaleDeviceList or ForkedDeviceList.
    Result<> checkFollows(const crypto::Provider& crypto, const DeviceList& known) const;
};

/// Checks that `deviceList` is the signer's account's, and that the device which it lists signed `record`.
Result<> verifySigner(const crypto::Provider& crypto, const SignedRecord& record, ByteView label,
                      const QByteArray& deviceList, const DeviceAddress& signer);

} // namespace sotto::protocol
