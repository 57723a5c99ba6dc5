#pragma once

#include "client/core/chat/admission.h"
#include "client/core/chat/group_briefing.h"
#include "client/core/sync/standby.h"

namespace sotto::core {

/// Learns the present state of the conversations of a device that has missed a stretch of time: who is in a
/// group, whether a request was accepted, and the timer. It answers such questions too.
class CatchUp {
public:
    using Tx = store::Transaction<store::ConversationStore, store::DeliveryStore, store::GroupStore,
                                  store::MessageStore, store::OutdatedStore, store::SettingStore>;

    CatchUp(const Context& context, Outbox& outbox, Timeline& timeline, Admission& admission,
            GroupBriefing& briefing, Standby& standby, Changes& changes);

    /// For a profile that has just been made from a backup. Its first login asks.
    static void noteRestore(Tx tx, const Context& context);
    /// For one that has been mended.
    static void askAtNextLogin(Tx tx);
    /// Returns whether this is that login.
    bool askIfDue(Tx tx);

    /// This profile has been put back from a copy.
    void doubtAll(Tx tx);
    /// Mail from `sender` has been dropped.
    void doubtAllWith(Tx tx, const store::Peer& sender);

    // In a group, the heads that these messages name are known here.
    void answer(Tx tx, const Incoming& question);
    void take(Tx tx, const Incoming& incoming, const e2ee::StateBody& state);

    /// The state of the user's chat with them, if there is one.
    void tellContact(Tx tx, const store::Peer& peer, protocol::DeviceId device);
    /// `peer` has been restored from a backup, which may know nothing of what the two share.
    void tellAll(Tx tx, const store::Peer& peer);
    /// A timer may have been set by a primary that a restore has replaced, and that told only others.
    void correctTimer(Tx tx, const Incoming& post, const Audience& audience);
    /// Waits no longer if the group has nobody left who could answer.
    void review(Tx tx, const e2ee::GroupId& id);

    /// They may lack what this device wrote without knowing of them.
    void warnSiblings(Tx tx);

    /// Something may be missing whose writer no longer knows of it.
    void noteSignOfLoss(Tx tx) const { m_onSignOfLoss(tx); }
    void onSignOfLoss(std::function<void(store::Transaction<>)> handler) {
        m_onSignOfLoss = std::move(handler);
    }

private:
    void ask(Tx tx, const Audience& audience);
    void tellState(Tx tx, const store::PeerDevice& to, const Audience& audience);
    void adoptTimer(Tx tx, const Audience& audience, const e2ee::StateBody& state);
    void settle(Tx tx, const Audience& audience);
    void applyTimerSince(Tx tx, const store::Conversation& conversation, qint64 lamport);
    void sendDeferred(Tx tx, const Audience& audience, store::Delivery parcel);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Admission& m_admission;
    GroupBriefing& m_briefing;
    Standby& m_standby;
    Changes& m_changes;
    /// The peers who were asked, by group. They may all have left, and others have come.
    QHash<qint64, QSet<qint64>> m_asked;

    std::function<void(store::Transaction<>)> m_onSignOfLoss;
};

} // namespace sotto::core
