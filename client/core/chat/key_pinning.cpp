#include "client/core/chat/key_pinning.h"

#include "client/core/delivery/former_devices.h"
#include "client/core/delivery/redirection.h"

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
    return {peer.name,
            stateOf(peer),
            peer.relation == store::Relation::DeclinedByUs,
            peer.verified,
            peer.standing == Standing::Candidate,
            peer.displayName,
            peer.cardRevision};
}

e2ee::ContactBody toContactBody(const Peer& peer) {
    return {peer.name,     peer.devices.encoded, peer.revision, peer.standing == Standing::Pinned,
            peer.verified, peer.blocked};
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
    const auto* askedName = std::get_if<QString>(&subject);
    const auto* askedAccount = std::get_if<protocol::AccountId>(&subject);
    if (askedName != nullptr && *askedName == m_context.account.name)
        return ErrorCode::IsYourself;
    if ((askedName != nullptr && *askedName != info->name) ||
        (askedAccount != nullptr && *askedAccount != account))
        return ErrorCode::Malformed;

    return m_context.profile.write([&]() -> Result<Contact> {
        store::PeerStore peers = m_context.profile.peers();
        if (std::holds_alternative<KnownAccount>(subject) && !peers.find(account))
            return ErrorCode::Malformed;
        const auto peer = learn(*list, info->name, askedName != nullptr);
        if (!peer)
            return peer.error();
        learnFormerDevices(*peer, info->formerList);
        return toContact(peers.newest(peer->name).value_or(*peer));
    });
}

/// Only devices that came and went since the list that was known before, and only until the mailbox is empty.
void KeyPinning::learnFormerDevices(const Peer& peer, const QByteArray& formerList) {
    const auto list = protocol::DeviceList::verify(m_context.crypto, formerList);
    if (!list || !peer.devices.checkFollows(m_context.crypto, *list))
        return;
    FormerDevices former(m_context);
    for (const protocol::DeviceRecord& device : list->devices) {
        if (peer.devices.find(device.id) == nullptr && former.isExpected({peer.id, device.id}) &&
            !former.find({peer.id, device.id}))
            former.add(peer.id, device);
    }
}

Result<Peer> KeyPinning::learn(const protocol::DeviceList& list, const QString& name, bool claimsName) {
    const protocol::AccountId account = list.account(m_context.crypto);
    Peer peer = m_context.profile.peers().find(account).value_or(
        Peer{.account = account, .standing = Standing::Unresolved});
    const bool isNew = peer.standing == Standing::Unresolved;
    // No other key can have the user's name, and no key two names.
    if (isNew ? name == m_context.account.name
              : claimsName && (name != peer.name || peer.standing == Standing::Self))
        return ErrorCode::Malformed;
    if (isNew)
        peer.name = name;
    if (const auto updated = updateDevices(peer, list); !updated)
        return updated.error();
    if (isNew || claimsName)
        claimName(peer, isNew);
    if (std::exchange(peer.gone, false))
        m_context.profile.peers().save(peer);
    return peer;
}

Result<> KeyPinning::updateDevices(Peer& peer, const protocol::DeviceList& list) {
    if (peer.devices.number > 0 &&
        list.checkFollows(m_context.crypto, peer.devices).is(ErrorCode::ForkedDeviceList))
        return Error{ErrorCode::ForkedDeviceList, peer.name};
    // An older list is what a restored server has. Ours stays.
    if (list.number <= peer.devices.number)
        return {};
    const protocol::DeviceList before = std::exchange(peer.devices, list);
    m_context.profile.peers().save(peer);
    Redirection redirection(m_context, m_outbox, m_timeline, peer, before);
    redirection.run();
    if (before.number > 0) {
        for (const DevicesHook& hook : m_hooks)
            hook(peer, before);
    }
    redirection.reportUnrestored();
    if (peer.standing == Standing::Self)
        m_changes.noteAccount();
    return {};
}

void KeyPinning::claimName(Peer& peer, bool isNew) {
    store::PeerStore peers = m_context.profile.peers();
    auto previous = peers.newest(peer.name);
    if (!previous) {
        peer.standing = Standing::Pinned;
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
    if (peer.standing == Standing::Pinned)
        return;

    peer.standing = Standing::Candidate;
    peer.verified = false;
    peer.blocked = previous->blocked;
    if (!peer.blocked)
        m_timeline.addKeyChange(peer);
    if (isNew)
        peer.lamportBase = m_context.profile.conversations().findOrAdd(peer.name).lamport;
    peers.save(peer);
}

void KeyPinning::pin(Peer& candidate) {
    Peer old = store::soundValue(m_context.profile.peers().find(candidate.name, Standing::Pinned));
    old.standing = Standing::Retired;
    m_context.profile.peers().save(old);
    m_timeline.dropHeld(old.id);
    m_outbox.abandon(old);
    candidate.standing = Standing::Pinned;
}

void KeyPinning::setBlocked(Peer& peer, bool blocked) {
    peer.blocked = blocked;
    auto other = m_context.profile.peers().find(
        peer.name, peer.standing == Standing::Pinned ? Standing::Candidate : Standing::Pinned);
    if (other && other->id != peer.id) {
        other->blocked = blocked;
        m_context.profile.peers().save(*other);
    }
}

void KeyPinning::share(const Peer& peer) {
    m_outbox.send(m_context.self(), toContactBody(peer));
}

std::optional<Peer> KeyPinning::takeShared(const e2ee::ContactBody& contact) {
    const auto list = protocol::DeviceList::verify(m_context.crypto, contact.deviceList);
    auto peer = list ? learn(*list, contact.name, false) : list.error();
    if (!peer || peer->standing == Standing::Self || peer->standing == Standing::Retired)
        return std::nullopt;
    if (contact.revision <= peer->revision)
        return *peer;
    if (contact.trusted && peer->standing == Standing::Candidate)
        pin(*peer);
    setBlocked(*peer, contact.blocked);
    peer->verified = contact.verified;
    peer->revision = contact.revision;
    m_context.profile.peers().save(*peer);
    m_changes.noteChat(peer->name);
    return *peer;
}

} // namespace sotto::core
