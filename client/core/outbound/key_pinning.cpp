#include "client/core/outbound/key_pinning.h"

#include "client/core/model/peers.h"
#include "client/core/model/team_log.h"
#include "client/core/outbound/former_devices.h"
#include "client/core/outbound/redirection.h"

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
            peer.cardRevision,
            peer.role};
}

e2ee::ContactBody toContactBody(const Peer& peer) {
    return {peer.name,
            peer.devices.encoded,
            peer.revision,
            peer.standing == Standing::Pinned,
            peer.verified,
            peer.blocked,
            peer.gone && peer.devices.number == 0 ? std::optional(peer.account) : std::nullopt};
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

    return m_context.profile.write([&](Tx tx) -> Result<Contact> {
        store::PeerStore peers = tx.peers();
        if (std::holds_alternative<KnownAccount>(subject) && !peers.find(account))
            return ErrorCode::Malformed;
        auto peer = learn(tx, *list, info->name, askedName != nullptr);
        if (!peer)
            return peer.error();
        // The server knows them again, which a sibling's copy of their list does not show.
        if (peer->gone && !peer->isDismissed()) {
            peers::setGone(tx, *peer, false);
            m_outbox.resume(tx, *peer);
        }
        learnFormerDevices(tx, *peer, info->formerList);
        return toContact(peers.newest(peer->name).value_or(*peer));
    });
}

/// Only devices that came and went since the list that was known before, and only until the mailbox is empty.
void KeyPinning::learnFormerDevices(Tx tx, const Peer& peer, const QByteArray& formerList) {
    const auto list = protocol::DeviceList::verify(m_context.crypto, formerList);
    if (!list || !peer.devices.checkFollows(m_context.crypto, *list))
        return;
    for (const protocol::DeviceRecord& device : list->devices) {
        if (peer.devices.find(device.id) == nullptr && FormerDevices::isExpected(tx, {peer.id, device.id}) &&
            !FormerDevices::find(tx, {peer.id, device.id}))
            FormerDevices::add(tx, peer.id, device);
    }
}

Result<Peer> KeyPinning::learn(Tx tx, const protocol::DeviceList& list, const QString& name,
                               bool claimsName) {
    const protocol::AccountId account = list.account(m_context.crypto);
    const bool wasNameless = tx.peers().find(account).value_or(Peer()).name == peers::nameOfRemoved(account);
    const auto known = findAndName(tx, account, name);
    const bool isNew = !known || known->standing == Standing::Unresolved;
    // No other key can have the user's name, and no key two names.
    if (isNew ? name == m_context.account.name
              : claimsName && (name != known->name || known->standing == Standing::Self))
        return ErrorCode::Malformed;
    if (const auto holder = isNew || claimsName ? tx.peers().newest(name) : std::nullopt;
        holder && holder->account != account && protocol::isColleague(holder->role))
        return Error{ErrorCode::NotVouchedFor, name};
    // A server that withholds even the user's own join could pass anyone off as a colleague.
    if ((isNew || wasNameless) && claimsName && TeamStatus::load(tx).joinedByLink &&
        !protocol::isColleague(m_context.self(tx).role))
        return ErrorCode::TeamBehind;
    Peer peer = known ? *known : peers::addStranger(tx, account, name);
    if (isNew && peer.name != name)
        peers::rename(tx, peer, name);
    if (const auto updated = updateDevices(tx, peer, list); !updated)
        return updated.error();
    if (isNew || claimsName)
        claimName(tx, peer, isNew);
    return peer;
}

Result<Peer> KeyPinning::learnRemoved(Tx tx, const protocol::AccountId& account, const QString& name) {
    const auto known = findAndName(tx, account, name);
    if (known && known->standing != Standing::Unresolved)
        return *known;
    if (!isFree(tx, name))
        return ErrorCode::NameTaken;
    Peer peer = known ? *known : peers::addStranger(tx, account, name);
    peers::rename(tx, peer, name);
    peers::setGone(tx, peer, true);
    peers::setStanding(tx, peer, Standing::Pinned);
    return peer;
}

bool KeyPinning::nameByAccount(Tx tx, Peer& sender) {
    const auto named = learnRemoved(tx, sender.account, peers::nameOfRemoved(sender.account));
    if (!named)
        return false;
    sender = *named;
    share(tx, sender);
    return true;
}

bool KeyPinning::isFree(Tx tx, const QString& name) const {
    return name != m_context.account.name && !tx.peers().newest(name);
}

std::optional<Peer> KeyPinning::findAndName(Tx tx, const protocol::AccountId& account, const QString& name) {
    const QString former = peers::nameOfRemoved(account);
    auto peer = tx.peers().find(account);
    if (!peer || peer->name != former || !isFree(tx, name) || tx.conversations().find(name))
        return peer;
    peers::rename(tx, *peer, name);
    if (auto chat = tx.conversations().find(former)) {
        chat->name = name;
        tx.conversations().rewrite(*chat);
    }
    m_changes.noteChat(tx, former);
    m_changes.noteChat(tx, name);
    return peer;
}

Result<> KeyPinning::updateDevices(Tx tx, Peer& peer, const protocol::DeviceList& list) {
    if (peer.devices.number > 0 &&
        list.checkFollows(m_context.crypto, peer.devices).is(ErrorCode::ForkedDeviceList))
        return Error{ErrorCode::ForkedDeviceList, peer.name};
    // An older list is what a restored server has. Ours stays.
    if (list.number <= peer.devices.number)
        return {};
    const protocol::DeviceList before = peer.devices;
    peers::setDevices(tx, peer, list);
    Redirection redirection(m_outbox, m_timeline, peer, before);
    redirection.run(tx);
    if (before.number > 0) {
        for (const DevicesHook& hook : m_hooks)
            hook(tx, peer, before);
    }
    redirection.reportUnrestored(tx);
    if (before.number > 0 && before.generation() < list.generation() && peer.standing != Standing::Self &&
        !peer.blocked)
        m_timeline.addKeyRenewal(tx, peer);
    if (peer.standing == Standing::Self)
        m_changes.noteAccount(tx);
    return {};
}

void KeyPinning::claimName(Tx tx, Peer& peer, bool isNew) {
    auto previous = tx.peers().newest(peer.name);
    if (!previous) {
        peers::setStanding(tx, peer, Standing::Pinned);
        return;
    }
    if (previous->id == peer.id)
        return;

    m_changes.noteChat(tx, peer.name);
    if (previous->standing == Standing::Candidate) {
        peers::setStanding(tx, *previous, Standing::Retired);
        m_outbox.abandon(tx, *previous);
    }
    if (peer.standing == Standing::Pinned)
        return;
    peers::makeCandidate(tx, peer, previous->blocked);
    if (!peer.blocked)
        m_timeline.addKeyChange(tx, peer);
    if (isNew)
        peers::setLamportBase(tx, peer, tx.conversations().findOrAdd(peer.name).lamport);
}

std::optional<Peer> KeyPinning::takeVouched(Tx tx, const protocol::AccountId& account, const QString& name) {
    const auto known = findAndName(tx, account, name);
    if ((name == m_context.account.name) != (known && known->standing == Standing::Self))
        return std::nullopt;
    Peer peer = known ? *known : peers::addStranger(tx, account, name);
    // Only the server's word spoke for another name.
    if (peer.name != name) {
        peers::setStanding(tx, peer, Standing::Unresolved);
        peers::rename(tx, peer, name);
    }
    const bool isNew = peer.standing == Standing::Unresolved;
    if (peer.standing != Standing::Self)
        claimName(tx, peer, isNew);
    return peer;
}

void KeyPinning::pin(Tx tx, Peer& candidate) {
    Peer old = store::soundValue(tx.peers().find(candidate.name, Standing::Pinned));
    peers::setStanding(tx, old, Standing::Retired);
    m_timeline.dropHeld(tx, old.id);
    m_outbox.abandon(tx, old);
    peers::setStanding(tx, candidate, Standing::Pinned);
    for (const store::PeerDevice& device : m_outbox.devicesOf(candidate))
        m_outbox.seal(tx, device);
}

void KeyPinning::share(Tx tx, const Peer& peer) {
    m_outbox.send(tx, m_context.self(tx), toContactBody(peer));
}

std::optional<Peer> KeyPinning::takeShared(Tx tx, const e2ee::ContactBody& contact) {
    const auto list = protocol::DeviceList::verify(m_context.crypto, contact.deviceList);
    auto peer = contact.removed ? learnRemoved(tx, *contact.removed, contact.name)
                : list          ? learn(tx, *list, contact.name, false)
                                : list.error();
    if (!peer || peer->standing == Standing::Self || peer->standing == Standing::Retired)
        return std::nullopt;
    if (contact.name != peer->name && contact.name == peers::nameOfRemoved(peer->account))
        share(tx, *peer);
    if (contact.revision <= peer->revision)
        return *peer;
    if (contact.trusted && peer->standing == Standing::Candidate)
        pin(tx, *peer);
    peers::setBlocked(tx, *peer, contact.blocked);
    peers::setVerified(tx, *peer, contact.verified);
    peers::setRevision(tx, *peer, contact.revision);
    m_changes.noteChat(tx, peer->name);
    return *peer;
}

} // namespace sotto::core
