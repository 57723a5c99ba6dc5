#include "server/routing/slot_requests.h"

#include "common/base/encoding.h"
#include "common/protocol/slot_claim.h"
#include "server/routing/join_rules.h"

namespace sotto::server {
namespace {

Result<crypto::Digest> settle(Store& store, const crypto::Digest& slot, const protocol::SlotClaim& claim,
                              bool isVouchedFor) {
    store.lockRegistry();
    if (const auto value = store.claimedSlots().find(slot))
        return *value;
    // A device that was unlinked may be a thief's.
    const auto signer = storedDeviceList(store, claim.signer.account);
    if (!isVouchedFor && (!signer || signer->find(claim.signer.device) == nullptr ||
                          signer->disowns(claim.signer.device, claim.signerDevices)))
        return ErrorCode::UnknownDevice;
    if (claim.inPlaceOf != protocol::AccountId() &&
        (!protocol::isOut(store.team().roleOf(claim.inPlaceOf)) ||
         store.team().roleOf(claim.signer.account) == protocol::TeamRole::Guest))
        return ErrorCode::UnknownDevice;
    if (store.claimedSlots().countFilledBy(claim.signer.account) >= MaxSlotsPerAccount)
        return ErrorCode::RateLimited;
    store.claimedSlots().fill(slot, claim.value, claim.signer.account);
    return claim.value;
}

} // namespace

void claimSlot(Node& node, const Request& request, const QJsonObject& fields) {
    const auto claim = protocol::SlotClaim::verify(node.crypto, protocol::fromBase64(fields["claim"_L1]));
    if (!claim) {
        request.fail(claim.error().code);
        return;
    }
    const protocol::AccountId& holder =
        claim->inPlaceOf != protocol::AccountId() ? claim->inPlaceOf : claim->signer.account;
    const crypto::Digest slot =
        node.crypto.sha256({claim->shared ? protocol::AccountId() : holder, claim->slot});
    // Its own account says that this slot held it before the server was restored.
    const bool isVouchedFor =
        fields["repeat"_L1].toBool() && request.session->member().address.account == claim->signer.account;
    request.defer(
        node.jobs, Effect::Adds,
        [slot, claim = *claim, isVouchedFor](Store& store) {
            return settle(store, slot, claim, isVouchedFor);
        },
        [](const Result<crypto::Digest>& value) -> Result<QJsonObject> {
            return value ? Result<QJsonObject>(QJsonObject{{u"value"_s, value->toHex()}}) : value.error();
        });
}

} // namespace sotto::server
