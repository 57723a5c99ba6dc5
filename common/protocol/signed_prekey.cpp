#include "common/protocol/signed_prekey.h"

#include "common/protocol/limits.h"
#include "common/protocol/signed_record.h"

namespace sotto::protocol {
namespace {

ByteView labelOf(SignedPrekey::Use use) {
    return use == SignedPrekey::Use::Lasting ? ByteView("Sotto signed prekey")
                                             : ByteView("Sotto one-time prekey");
}

} // namespace

QByteArray SignedPrekey::sign(const crypto::RsaPrivateKey& deviceKey, Use use) const {
    Writer writer;
    writer.raw(owner.account).u32(owner.device).u16(suite);
    keys.writeTo(writer);
    return SignedRecord::sign(deviceKey, labelOf(use), writer.u64(made.count()).take());
}

Result<SignedPrekey> SignedPrekey::verify(const crypto::Provider& crypto, ByteView record,
                                          const AccountId& account, const DeviceRecord& device, Use use) {
    const auto parts = SignedRecord::split(record);
    if (!parts)
        return ErrorCode::Malformed;
    if (const auto verified = parts->verify(crypto, device.keys.get(KeyType::RsaSigning), labelOf(use));
        !verified)
        return verified.error();

    Reader reader(parts->body);
    SignedPrekey prekey{{reader.fixed<AccountId>(), reader.u32()}, reader.u16(), KeySet::readFrom(reader)};
    if (prekey.suite >= Suite)
        prekey.made = WallTime(std::min<std::uint64_t>(reader.u64(), MaxJsonInteger));
    if (!reader.ok() || prekey.owner != DeviceAddress{account, device.id})
        return ErrorCode::Malformed;
    return prekey;
}

} // namespace sotto::protocol
