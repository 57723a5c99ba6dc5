#pragma once

#include "client/core/chat/composer.h"

namespace sotto::core {

/// Where an incoming message goes.
struct Placement {
    Audience audience;
    /// Set if it must wait, unseen, for the user to accept its author or its group.
    store::Holder heldFor = 0;
    /// So many wait already that this one cannot.
    bool isFull = false;
};

/// Decides what an incoming message may do, by how the user stands to its author or its group. Requests and
/// replies change that standing.
class Admission {
public:
    using Tx = store::Transaction<store::ConversationStore, store::MessageStore, store::PeerStore>;

    Admission(const Context& context, Composer& composer, Timeline& timeline, PersonaExchange& personas,
              Changes& changes);

    /// Nothing if it is to be dropped.
    std::optional<Placement> placeDirect(Tx tx, const Incoming& incoming);
    std::optional<Placement> placeInGroup(Tx tx, const Incoming& incoming, GroupView group);

    /// Whether it sets a timer that admins have kept to themselves.
    static bool refusesTimer(const Incoming& incoming, const GroupView& group);
    /// Undoes such a timer for the members who have taken it, if that falls to this device.
    void setTimerAgain(Tx tx, const Incoming& incoming, const Audience& audience, bool crossesOwnRule);

    /// For a request or a reply. Returns false if it was dropped.
    bool negotiate(Tx tx, Incoming incoming);
    /// Takes someone's word on how they stand to the user, as far as that is theirs to say.
    void takeState(Tx tx, store::Peer author, const e2ee::StateBody& state);
    /// Takes how the user stands to someone on another device, if that has come further.
    void takeRelation(Tx tx, store::Peer peer, store::Relation relation);

private:
    bool takeRequest(Tx tx, Incoming& incoming);
    void takeReply(Tx tx, Incoming& incoming, bool accepted);
    bool followOwnDevice(Tx tx, const Incoming& incoming);
    void inferRequest(Tx tx, store::Peer author);
    void relate(Tx tx, store::Peer& peer, store::Relation relation);

    const Context& m_context;
    Composer& m_composer;
    Timeline& m_timeline;
    PersonaExchange& m_personas;
    Changes& m_changes;
};

} // namespace sotto::core
