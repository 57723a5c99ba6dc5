#include "client/core/model/peers.h"

namespace sotto::core::peers {
namespace {

store::Peer add(store::Transaction<store::PeerWriter> tx, store::Peer peer) {
    tx.peerWriter().save(peer);
    return peer;
}

void change(store::Transaction<store::PeerStore, store::PeerWriter> tx, store::Peer& peer,
            const std::function<void(store::Peer&)>& edit) {
    store::Peer row = tx.peers().get(peer.id);
    edit(row);
    tx.peerWriter().save(row);
    edit(peer);
}

} // namespace

QString nameOfRemoved(const protocol::AccountId& account) {
    return "removed-"_L1 + account.toHex().left(16);
}

store::Peer self(store::Transaction<store::PeerStore> tx, const Context& context) {
    const protocol::AccountId& account = context.account.address.account;
    const auto found = tx.peers().find(account);
    return found ? *found
                 : add(tx,
                       {.account = account, .name = context.account.name, .standing = store::Standing::Self});
}

store::Peer addStranger(store::Transaction<> tx, const protocol::AccountId& account, const QString& name) {
    return add(tx, {.account = account, .name = name, .standing = store::Standing::Unresolved});
}

void addLostContact(store::Transaction<> tx, const protocol::AccountId& account, const QString& name) {
    add(tx, {.account = account, .name = name, .relation = store::Relation::Pending});
}

store::PeerId restore(store::Transaction<store::PeerStore, store::PeerWriter> tx, store::Peer peer,
                      ByteView avatar) {
    if (const auto present = tx.peers().find(peer.account)) {
        peer.id = present->id;
        peer.devices = present->devices;
    }
    tx.peerWriter().save(peer);
    if (!avatar.isEmpty())
        tx.peerWriter().setAvatar(peer.id, avatar);
    return peer.id;
}

void setDevices(store::Transaction<> tx, store::Peer& peer, const protocol::DeviceList& list) {
    change(tx, peer, [&](store::Peer& row) { row.devices = list; });
}

void rename(store::Transaction<> tx, store::Peer& peer, const QString& name) {
    change(tx, peer, [&](store::Peer& row) { row.name = name; });
}

void setStanding(store::Transaction<> tx, store::Peer& peer, store::Standing standing) {
    change(tx, peer, [&](store::Peer& row) { row.standing = standing; });
}

void makeCandidate(store::Transaction<> tx, store::Peer& peer, bool blocked) {
    change(tx, peer, [&](store::Peer& row) {
        row.standing = store::Standing::Candidate;
        row.verified = false;
        row.blocked = blocked;
    });
}

void setLamportBase(store::Transaction<> tx, store::Peer& peer, qint64 lamport) {
    change(tx, peer, [&](store::Peer& row) { row.lamportBase = lamport; });
}

void setRelation(store::Transaction<> tx, store::Peer& peer, store::Relation relation) {
    change(tx, peer, [&](store::Peer& row) { row.relation = relation; });
}

void setVerified(store::Transaction<> tx, store::Peer& peer, bool verified) {
    change(tx, peer, [&](store::Peer& row) { row.verified = verified; });
}

void setRevision(store::Transaction<> tx, store::Peer& peer, qint64 revision) {
    change(tx, peer, [&](store::Peer& row) { row.revision = revision; });
}

void setRole(store::Transaction<> tx, store::Peer& peer, protocol::TeamRole role) {
    change(tx, peer, [&](store::Peer& row) { row.role = role; });
}

void setGone(store::Transaction<> tx, store::Peer& peer, bool gone) {
    change(tx, peer, [&](store::Peer& row) { row.gone = gone; });
}

void setBlocked(store::Transaction<store::PeerStore> tx, store::Peer& peer, bool blocked) {
    using store::Standing;
    const auto edit = [blocked](store::Peer& row) { row.blocked = blocked; };
    change(tx, peer, edit);
    if (auto other = tx.peers().find(peer.name, peer.standing == Standing::Pinned ? Standing::Candidate
                                                                                  : Standing::Pinned))
        change(tx, *other, edit);
}

void setCard(store::Transaction<store::PeerWriter> tx, store::Peer& peer, const e2ee::CardBody& card) {
    change(tx, peer, [&](store::Peer& row) {
        row.cardRevision = card.revision;
        row.displayName = card.displayName;
    });
    tx.peerWriter().setAvatar(peer.id, card.avatar);
}

} // namespace sotto::core::peers
