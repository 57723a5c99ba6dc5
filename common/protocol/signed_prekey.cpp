#include "common/protocol/signed_prekey.h"

#include "common/protocol/signed_record.h"

namespace sotto::protocol {
namespace {

constexpr ByteView SignedPrekeyLabel("Sotto signed prekey");

} // namespace

QByteArray SignedPrekey::sign(const crypto::RsaPrivateKey& deviceKey) const {
    Writer writer;
    writer.raw(owner.account).u32(owner.device).u16(suite);
    keys.writeTo(writer);
    return SignedRecord::sign(deviceKey, SignedPrekeyLabel, writer.take());
}

Result<SignedPrekey> SignedPrekey::verify(const crypto::Provider& crypto, ByteView record,
                                          const AccountId& account, const DeviceRecord& device) {
    const auto parts = SignedRecord::split(record);
    if (!parts)
        return ErrorCode::Malformed;
    if (const auto verified = parts->verify(crypto, device.keys.get(KeyType::RsaSigning), SignedPrekeyLabel);
        !verified)
        return verified.error();

    Reader reader(parts->body);
    SignedPrekey prekey{{reader.fixed<AccountId>(), reader.u32()}, reader.u16(), KeySet::readFrom(reader)};
    if (!reader.ok() || prekey.owner != DeviceAddress{account, device.id})
        return ErrorCode::Malformed;
    return prekey;
}

} // namespace sotto::protocol
