#include "common/protocol/slot_claim.h"

#include "common/protocol/signed_record.h"

namespace sotto::protocol {
namespace {

constexpr ByteView SlotClaimLabel("Sotto slot claim");

} // namespace

QByteArray SlotClaim::sign(const DeviceList& devices, const crypto::RsaPrivateKey& deviceKey) const {
    Writer body;
    body.raw(slot).raw(value).flag(shared).raw(signer.account).u32(signer.device).raw(inPlaceOf);
    return SignedRecord::sign(deviceKey, SlotClaimLabel, body.bytes(devices.encoded).take());
}

Result<SlotClaim> SlotClaim::verify(const crypto::Provider& crypto, ByteView record) {
    const auto parts = SignedRecord::split(record, 2 * MaxRecordSize);
    Reader reader(parts ? parts->body : ByteView());
    const SlotClaim claim{reader.fixed<crypto::Digest>(),
                          reader.fixed<crypto::Digest>(),
                          reader.flag(),
                          {reader.fixed<AccountId>(), reader.u32()},
                          reader.fixed<AccountId>(),
                          reader.bytes().toByteArray()};
    if (!parts || !reader.finished())
        return ErrorCode::Malformed;
    const auto verified = verifySigner(crypto, *parts, SlotClaimLabel, claim.signerDevices, claim.signer);
    return verified ? Result<SlotClaim>(claim) : verified.error();
}

} // namespace sotto::protocol
