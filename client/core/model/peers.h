#pragma once

// The only code that writes the rows of peers.

#include "client/core/model/context.h"
#include "client/e2ee/message_bodies.h"

namespace sotto::core::peers {

/// What a removed account is called until its name is known, or while another has that.
QString nameOfRemoved(const protocol::AccountId& account);

/// Adds the user's own account if it is missing.
store::Peer self(store::Transaction<store::PeerStore> tx, const Context& context);
/// Someone whom the server has not been asked about.
store::Peer addStranger(store::Transaction<> tx, const protocol::AccountId& account, const QString& name);
/// A contact whose row was lost. They wait to be accepted, unverified.
void addLostContact(store::Transaction<> tx, const protocol::AccountId& account, const QString& name);
/// From an archive. An account that is here already keeps its devices. Returns its id.
store::PeerId restore(store::Transaction<store::PeerStore, store::PeerWriter> tx, store::Peer peer,
                      ByteView avatar);

// The rest change `peer`, and only these fields of its row, so a stale copy undoes nothing.

void setDevices(store::Transaction<> tx, store::Peer& peer, const protocol::DeviceList& list);
/// Of someone whose name is hearsay, or stands in for theirs.
void rename(store::Transaction<> tx, store::Peer& peer, const QString& name);
void setStanding(store::Transaction<> tx, store::Peer& peer, store::Standing standing);
/// It claims a name that another key has, and is as blocked as that one.
void makeCandidate(store::Transaction<> tx, store::Peer& peer, bool blocked);
void setLamportBase(store::Transaction<> tx, store::Peer& peer, qint64 lamport);
void setRelation(store::Transaction<> tx, store::Peer& peer, store::Relation relation);
void setVerified(store::Transaction<> tx, store::Peer& peer, bool verified);
void setRevision(store::Transaction<> tx, store::Peer& peer, qint64 revision);
void setGone(store::Transaction<> tx, store::Peer& peer, bool gone);
void setRole(store::Transaction<> tx, store::Peer& peer, protocol::TeamRole role);
/// Holds for the person, whichever of their keys writes.
void setBlocked(store::Transaction<store::PeerStore> tx, store::Peer& peer, bool blocked);
void setCard(store::Transaction<store::PeerWriter> tx, store::Peer& peer, const e2ee::CardBody& card);

} // namespace sotto::core::peers
