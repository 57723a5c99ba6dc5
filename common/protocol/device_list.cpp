#include "common/protocol/device_list.h"

#include "common/protocol/limits.h"
#include "common/protocol/signed_record.h"

#include <algorithm>

namespace sotto::protocol {
namespace {

constexpr ByteView DeviceListLabel("Sotto device list");
constexpr std::uint8_t DeviceListVersion = 1;
constexpr qsizetype MaxSuites = 16;
constexpr qsizetype MaxFeatures = 64;

bool replacesIdentity(const KeyChange& change) {
    return !change.identityKey.isEmpty();
}

bool isConsistent(const DeviceList& list) {
    DeviceId previous = 0;
    for (const DeviceRecord& device : list.devices) {
        if (device.id <= previous)
            return false;
        previous = device.id;
    }
    const std::uint32_t base = list.generation() * NumbersPerGeneration;
    return list.generation() <= MaxGenerations && previous < list.nextDeviceId &&
           list.find(list.primary) != nullptr && list.number > base &&
           std::max(list.number, list.nextDeviceId) <= base + NumbersPerGeneration &&
           std::ssize(list.ancestors) == std::min<qsizetype>(list.number - base - 1, MaxAncestors);
}

ByteView signedBody(const DeviceList& list) {
    return SignedRecord::split(list.encoded).value_or(SignedRecord{}).body;
}

} // namespace

QByteArray DeviceRecord::encode() const {
    Writer writer;
    writer.u32(id).count(0).count(0);
    keys.writeTo(writer);
    return writer.raw(later).take();
}

std::optional<DeviceRecord> DeviceRecord::parse(ByteView encoded) {
    Reader reader(encoded);
    DeviceRecord device;
    device.id = reader.u32();
    // Two lists that Sotto 0.1 filled, and that nothing reads.
    for (qsizetype left = reader.count(MaxSuites); left > 0; --left)
        reader.u16();
    for (qsizetype left = reader.count(MaxFeatures); left > 0; --left)
        reader.bytes();
    device.keys = KeySet::readFrom(reader);
    device.later = reader.rest().toByteArray();
    return reader.ok() ? std::optional(std::move(device)) : std::nullopt;
}

void DeviceList::sign(const crypto::RsaPrivateKey& identity) {
    if (generation() == 0)
        firstKey = identity.publicDer();
    Writer writer;
    writer.u8(DeviceListVersion).bytes(firstKey).u32(number).count(ancestors.size());
    for (const crypto::Digest& ancestor : ancestors)
        writer.raw(ancestor);
    writer.u32(primary).u32(nextDeviceId).count(devices.size());
    for (const DeviceRecord& device : devices)
        writer.bytes(device.encode());
    if (!keyChanges.empty())
        writer.count(keyChanges.size());
    for (const KeyChange& change : keyChanges)
        writer.raw(change.encode());
    encoded = SignedRecord::sign(identity, DeviceListLabel, writer.take());
}

Result<DeviceList> DeviceList::parse(const QByteArray& record) {
    DeviceList list;
    list.encoded = record;
    Reader reader(signedBody(list));
    if (reader.u8() > DeviceListVersion)
        return ErrorCode::NewerFormat;
    list.firstKey = reader.bytes().toByteArray();
    list.number = reader.u32();
    for (qsizetype left = reader.count(MaxAncestors); left > 0; --left)
        list.ancestors.push_back(reader.fixed<crypto::Digest>());
    list.primary = reader.u32();
    list.nextDeviceId = reader.u32();
    for (qsizetype left = reader.count(MaxDevices); left > 0; --left) {
        auto device = DeviceRecord::parse(reader.bytes());
        if (!device)
            return ErrorCode::Malformed;
        list.devices.push_back(std::move(*device));
    }
    for (qsizetype left = reader.remaining() > 0 ? reader.count(MaxKeyChanges) : 0; left > 0; --left)
        list.keyChanges.push_back(KeyChange::readFrom(reader));
    if (!reader.ok() || !isConsistent(list))
        return ErrorCode::Malformed;
    return list;
}

Result<DeviceList> DeviceList::verify(const crypto::Provider& crypto, const QByteArray& record) {
    auto list = parse(record);
    if (!list)
        return list;
    const SignedRecord parts = SignedRecord::split(record).value_or(SignedRecord{});
    if (const auto verified = parts.verify(crypto, list->identityKey(), DeviceListLabel); !verified)
        return verified.error();
    if (!areSigned(crypto, list->firstKey, list->keyChanges))
        return ErrorCode::BadSignature;
    for (const DeviceRecord& device : list->devices) {
        if (!loadPublicKey(crypto, device.keys.get(KeyType::RsaSigning)) ||
            !crypto::X25519Public::from(device.keys.get(KeyType::X25519)))
            return ErrorCode::BadKey;
    }
    return list;
}

AccountId DeviceList::account(const crypto::Provider& crypto) const {
    return {crypto.sha256({firstKey}).bytes};
}

const QByteArray& DeviceList::identityKey() const {
    const auto last = std::find_if(keyChanges.rbegin(), keyChanges.rend(), replacesIdentity);
    return last == keyChanges.rend() ? firstKey : last->identityKey;
}

std::uint32_t DeviceList::generation() const {
    return static_cast<std::uint32_t>(std::ranges::count_if(keyChanges, replacesIdentity));
}

bool DeviceList::isExhausted() const {
    return std::max(number, nextDeviceId) >= (generation() + 1) * NumbersPerGeneration;
}

std::optional<RecoveryKey> DeviceList::recoveryKey() const {
    return keyChanges.empty() ? std::nullopt : std::optional(keyChanges.back().recoveryKey);
}

crypto::Digest DeviceList::hash(const crypto::Provider& crypto) const {
    return crypto.sha256({signedBody(*this)});
}

const DeviceRecord* DeviceList::find(DeviceId id) const {
    const auto found = std::ranges::find(devices, id, &DeviceRecord::id);
    return found == devices.end() ? nullptr : &*found;
}

DeviceList DeviceList::successor(const crypto::Provider& crypto) const {
    DeviceList next = *this;
    next.encoded.clear();
    ++next.number;
    next.ancestors.insert(next.ancestors.begin(), hash(crypto));
    next.ancestors.resize(std::min<std::size_t>(next.ancestors.size(), MaxAncestors));
    return next;
}

Result<> DeviceList::checkFollows(const crypto::Provider& crypto, const DeviceList& known) const {
    if (firstKey != known.firstKey)
        return ErrorCode::ForkedDeviceList;
    if (number < known.number)
        return ErrorCode::StaleDeviceList;

    if (std::ranges::mismatch(known.keyChanges, keyChanges).in1 != known.keyChanges.end())
        return ErrorCode::ForkedDeviceList;

    const std::size_t distance = number - known.number;
    if (distance <= ancestors.size() &&
        (distance == 0 ? hash(crypto) : ancestors[distance - 1]) != known.hash(crypto))
        return ErrorCode::ForkedDeviceList;

    const auto reusesAnId = [&](const DeviceRecord& device) {
        const DeviceRecord* before = known.find(device.id);
        return before != nullptr
                   ? before->keys.get(KeyType::RsaSigning) != device.keys.get(KeyType::RsaSigning)
                   : device.id < known.nextDeviceId;
    };
    if (nextDeviceId < known.nextDeviceId || std::ranges::any_of(devices, reusesAnId))
        return ErrorCode::ForkedDeviceList;
    return {};
}

bool DeviceList::disowns(DeviceId id, const QByteArray& theirList) const {
    const auto theirs = parse(theirList);
    const DeviceRecord* signer = theirs ? theirs->find(id) : nullptr;
    if (signer == nullptr)
        return true;
    if (const DeviceRecord* listed = find(id))
        return listed->keys.get(KeyType::RsaSigning) != signer->keys.get(KeyType::RsaSigning);
    return id < nextDeviceId || std::ranges::mismatch(keyChanges, theirs->keyChanges).in1 != keyChanges.end();
}

Result<> verifySigner(const crypto::Provider& crypto, const SignedRecord& record, ByteView label,
                      const QByteArray& deviceList, const DeviceAddress& signer) {
    const auto devices = DeviceList::verify(crypto, deviceList);
    if (!devices)
        return devices.error();
    const DeviceRecord* device = devices->find(signer.device);
    const bool isSigned = device != nullptr && devices->account(crypto) == signer.account &&
                          record.verify(crypto, device->keys.get(KeyType::RsaSigning), label);
    return isSigned ? Result<>() : ErrorCode::BadSignature;
}

} // namespace sotto::protocol
