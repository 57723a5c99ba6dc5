#include "client/core/key_pinning.h"

namespace sotto::core {
namespace {

using store::Peer;
using store::Standing;

ContactState stateOf(const Peer& peer) {
    if (peer.blocked)
        return ContactState::Blocked;
    switch (peer.relation) {
    case store::Relation::Requested: return ContactState::Requested;
    case store::Relation::Pending: return ContactState::Pending;
    case store::Relation::Accepted: return ContactState::Accepted;
    case store::Relation::DeclinedByUs:
    case store::Relation::DeclinedByThem: return ContactState::Declined;
    default: return ContactState::None;
    }
}

} // namespace

Contact toContact(const Peer& peer) {
    return {peer.name, stateOf(peer), peer.relation == store::Relation::DeclinedByUs, peer.verified,
            peer.standing == Standing::Candidate};
}

KeyPinning::KeyPinning(const Context& context, Outbox& outbox, Timeline& timeline, Changes& changes)
    : m_context(context), m_outbox(outbox), m_timeline(timeline), m_changes(changes) {}

Result<Contact> KeyPinning::adopt(const QJsonObject& clientInfo, const Subject& subject) {
    const auto info = protocol::ClientInfo::fromJson(clientInfo);
    if (!info)
        return ErrorCode::Malformed;
    const auto list = protocol::DeviceList::verify(m_context.crypto, info->deviceList);
    if (!list)
        return list.error();
    const protocol::AccountId account = list->account(m_context.crypto);
    if (account == m_context.account.address.account || info->name == m_context.account.name)
        return ErrorCode::IsYourself;

    return m_context.profile.write([&]() -> Result<Contact> {
        store::PeerStore peers = m_context.profile.peers();
        Peer peer = peers.find(account).value_or(Peer{0, account, info->name, *list});
        const auto* askedName = std::get_if<QString>(&subject);
        const auto* askedAccount = std::get_if<protocol::AccountId>(&subject);
        if ((askedName != nullptr && *askedName != peer.name) ||
            (askedAccount != nullptr && *askedAccount != account) ||
            (peer.id == 0 && std::holds_alternative<KnownAccount>(subject)))
            return ErrorCode::Malformed;

        if (const auto updated = updateDevices(peer, *list); !updated)
            return updated.error();
        if (peer.id == 0 || askedName != nullptr)
            claimName(peer);
        return toContact(store::soundValue(peers.newest(peer.name)));
    });
}

Result<> KeyPinning::updateDevices(Peer& peer, const protocol::DeviceList& list) {
    const auto follows = list.checkFollows(m_context.crypto, peer.devices);
    if (follows.is(ErrorCode::ForkedDeviceList))
        return Error{ErrorCode::ForkedDeviceList, peer.name};
    // An older list is what a restored server has. Ours stays.
    if (list.number > peer.devices.number) {
        const protocol::DeviceList before = std::exchange(peer.devices, list);
        m_context.profile.peers().save(peer);
        m_outbox.followDevices(peer, before);
    }
    return {};
}

/// The server says that the name is `peer`'s now.
void KeyPinning::claimName(Peer& peer) {
    store::PeerStore peers = m_context.profile.peers();
    auto previous = peers.newest(peer.name);
    if (!previous) {
        peers.save(peer);
        return;
    }
    if (previous->id == peer.id)
        return;

    m_changes.noteChat(peer.name);
    if (previous->standing == Standing::Candidate) {
        previous->standing = Standing::Retired;
        peers.save(*previous);
    }
    if (peer.id != 0 && peer.standing == Standing::Pinned)
        return;

    peer.standing = Standing::Candidate;
    peer.verified = false;
    peer.blocked = previous->blocked;
    if (!peer.blocked)
        m_timeline.addKeyChange(peer);
    if (peer.id == 0)
        peer.lamportBase = m_context.profile.conversations().findOrAdd(peer.name).lamport;
    peers.save(peer);
}

} // namespace sotto::core
