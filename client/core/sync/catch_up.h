#pragma once

#include "client/core/chat/admission.h"
#include "client/core/groups/group_sync.h"
#include "client/core/sync/standby.h"

namespace sotto::core {

/// Learns the present state of the conversations of a device that has missed a stretch of time: who is in a
/// group, whether a request was accepted, and the timer. It answers such questions too. Every function runs
/// inside a transaction.
class CatchUp {
public:
    CatchUp(const Context& context, Outbox& outbox, Timeline& timeline, Admission& admission,
            GroupSync& groups, Standby& standby, Changes& changes);

    /// For a profile that has just been made from a backup. Its first login asks.
    static void noteRestore(const Context& context);
    /// For one that has been mended.
    static void askAtNextLogin(const Context& context);
    /// Returns whether this is that login.
    bool askIfDue();

    /// This profile has been put back from a copy.
    void doubtAll();
    /// Mail from `sender` has been dropped.
    void doubtAllWith(const store::Peer& sender);

    // In a group, the heads that these messages name are known here.
    void answer(const Incoming& question);
    void take(const Incoming& incoming, const e2ee::StateBody& state);

    /// `peer` has been restored from a backup, which may know nothing of what the two share.
    void tellAll(const store::Peer& peer);
    /// Waits no longer if the group has nobody left who could answer.
    void review(const e2ee::GroupId& id);

    /// Something may be missing whose writer no longer knows of it.
    void noteSignOfLoss() const { m_onSignOfLoss(); }
    void onSignOfLoss(std::function<void()> handler) { m_onSignOfLoss = std::move(handler); }

private:
    void ask(const Audience& audience);
    void tellState(const store::PeerDevice& to, const Audience& audience);
    void adoptTimer(const Audience& audience, const e2ee::StateBody& state);
    void settle(const Audience& audience);
    void applyTimerSince(const store::Conversation& conversation, qint64 lamport);
    void sendDeferred(const Audience& audience, store::Delivery parcel);

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Admission& m_admission;
    GroupSync& m_groups;
    Standby& m_standby;
    Changes& m_changes;
    std::function<void()> m_onSignOfLoss;
};

} // namespace sotto::core
