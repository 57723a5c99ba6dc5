#include "server/routing/link_requests.h"

#include "common/protocol/signed_record.h"
#include "server/routing/join_rules.h"

namespace sotto::server {
namespace {

using protocol::LinkSlotId;

std::optional<LinkSlotId> slotIn(const QJsonObject& fields) {
    return LinkSlotId::fromHex(fields["link"_L1].toString());
}

std::optional<int> stepIn(const QJsonObject& fields) {
    const int step = fields["step"_L1].toInt();
    return step >= 1 && step <= protocol::LinkSteps ? std::optional(step) : std::nullopt;
}

/// Opening the same slot again keeps its notes, so that a lost reply does no harm.
Result<QJsonObject> openSlot(Store& store, const Member& member, const LinkSlotId& slot, WallTime now) {
    store.lockRegistry();
    const auto list = storedDeviceList(store, member.address.account);
    if (!list || list->primary != member.address.device)
        return ErrorCode::NotPrimary;
    const auto owner = store.links().owner(slot, now);
    if (owner && owner != member.number)
        return ErrorCode::InviteUsed;
    if (!owner)
        store.links().open(slot, member.number, now);
    return QJsonObject();
}

} // namespace

void LinkRequests::open(const Request& request, const QJsonObject& fields) const {
    const auto slot = slotIn(fields);
    if (!slot) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    request.defer(
        m_node.jobs, Effect::Adds,
        [member = request.session->member(), slot = *slot, now = m_node.clock.now()](Store& store) {
            return openSlot(store, member, slot, now);
        },
        std::identity());
}

void LinkRequests::put(const Request& request, const QJsonObject& fields) const {
    const auto step = stepIn(fields);
    const QByteArray note = protocol::fromBase64(fields["note"_L1]);
    if (!step || note.isEmpty() || note.size() > protocol::MaxLinkNoteSize) {
        request.fail(step && !note.isEmpty() ? ErrorCode::TooLarge : ErrorCode::Malformed);
        return;
    }
    inSlot(request, fields, Effect::Adds,
           [step = *step, note, now = m_node.clock.now()](Store& store, const LinkSlotId& slot,
                                                          AccountNumber) -> Result<QJsonObject> {
               const auto earlier = store.links().note(slot, step);
               if (earlier && earlier != note)
                   return ErrorCode::InviteUsed;
               if (!earlier)
                   store.links().put(slot, step, note, now);
               return QJsonObject();
           });
}

void LinkRequests::get(const Request& request, const QJsonObject& fields) const {
    const auto step = stepIn(fields);
    if (!step) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    inSlot(request, fields, Effect::Reads,
           [step = *step](Store& store, const LinkSlotId& slot, AccountNumber) {
               const auto note = store.links().note(slot, step);
               return note ? QJsonObject{{u"note"_s, protocol::toBase64(*note)}} : QJsonObject();
           });
}

void LinkRequests::close(const Request& request, const QJsonObject& fields) const {
    inSlot(request, fields, Effect::Frees,
           [asker = request.session->member().number](Store& store, const LinkSlotId& slot,
                                                      AccountNumber owner) -> Result<QJsonObject> {
               if (owner != asker)
                   return ErrorCode::LinkUnknown;
               store.links().close(slot);
               return QJsonObject();
           });
}

void LinkRequests::inSlot(const Request& request, const QJsonObject& fields, Effect effect,
                          SlotWork work) const {
    const auto slot = slotIn(fields);
    if (!slot) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    Session& session = *request.session;
    request.defer(
        m_node.jobs, effect,
        [slot = *slot, effect, work = std::move(work), now = m_node.clock.now()](Store& store) {
            if (effect != Effect::Reads)
                store.lockRegistry();
            const auto owner = store.links().owner(slot, now);
            return owner ? work(store, slot, *owner) : ErrorCode::LinkUnknown;
        },
        [&session](Result<QJsonObject> outcome) {
            session.isLinking = session.isLinking || outcome;
            return outcome;
        });
}

void LinkRequests::challenge(const Request& request) const {
    const auto challenge = m_node.crypto.randomId<protocol::RestoreChallenge>();
    request.session->challenge = challenge.toByteArray();
    request.reply({{u"challenge"_s, protocol::toBase64(challenge)}});
}

void LinkRequests::restore(const Request& request, const QJsonObject& fields) const {
    const auto hash = verifyRestore(*request.session, fields);
    if (!hash) {
        ++request.session->failedJoins;
        request.fail(hash.error().code);
        return;
    }
    request.defer(
        m_node.jobs, Effect::Reads,
        [account = protocol::AccountId::fromHex(fields["account"_L1].toString()).value_or(*hash),
         key = protocol::fromBase64(fields["identity_key"_L1])](Store& store) -> Result<QJsonObject> {
            const auto list = storedDeviceList(store, account);
            if (!list)
                return store.accounts().wasRemoved(account) ? ErrorCode::Removed : ErrorCode::UnknownUser;
            if (list->firstKey != key &&
                std::ranges::count(list->keyChanges, key, &protocol::KeyChange::identityKey) == 0)
                return ErrorCode::UnknownUser;
            return QJsonObject{{u"device_list"_s, protocol::toBase64(list->encoded)}};
        },
        std::identity());
}

Result<protocol::AccountId> LinkRequests::verifyRestore(Session& session, const QJsonObject& fields) const {
    if (session.failedJoins >= MaxFailedJoinsPerConnection)
        return ErrorCode::RateLimited;
    const QByteArray challenge = std::exchange(session.challenge, {});
    if (challenge.isEmpty())
        return ErrorCode::BadSignature;
    const QByteArray key = protocol::fromBase64(fields["identity_key"_L1]);
    const QByteArray proof = protocol::fromBase64(fields["proof"_L1]);
    const QByteArray body = protocol::restoreProofBody(m_node.authorityHash, challenge);
    if (const auto proved =
            protocol::SignedRecord{body, proof}.verify(m_node.crypto, key, protocol::RestoreProofLabel);
        !proved)
        return proved.error();
    return protocol::AccountId{m_node.crypto.sha256({key}).bytes};
}

} // namespace sotto::server
