#pragma once

#include "client/core/chat/group_briefing.h"
#include "client/core/chat/group_seating.h"
#include "client/core/chat/handovers.h"

namespace sotto::core {

/// Signs the user's changes of a group, and takes those of others.
class GroupSync {
public:
    using Tx = GroupSeating::Tx;

    GroupSync(const Context& context, GroupLogs& logs, GroupSeating& seating, GroupBriefing& briefing,
              Handovers& handovers, Outbox& outbox, Timeline& timeline);

    /// Signs, applies and sends a change of which kind, people and title are set, and that the user may make.
    /// An empty `group` becomes a new one. A handover applies only once the server has taken it.
    void commit(Tx tx, GroupView& group, e2ee::GroupChange change);
    /// Signs the checkpoint or the handover that the group's owner owes, if that is the user; or takes the
    /// place of one whom the team has put out, if the user is next.
    void actAsOwner(Tx tx, GroupView& group, bool mayCheckpoint);

    struct Outcome {
        bool changed = false;
        /// A change builds on one that is not here.
        bool incomplete = false;
        /// A handover waits for the server's word, or an invitation for the user's.
        bool waits = false;
        /// The present title was withheld.
        bool lacksTitle = false;
        /// It is news that its sender has another handover for a term, or has got further beyond that.
        bool showsSplit = false;
    };
    Outcome take(Tx tx, const Incoming& incoming, const e2ee::GroupChangesBody& body);
    /// For a sender who has lost all say. True if it is one handover alone, unless the server has refused
    /// that, which is then given up.
    bool pursueHandover(Tx tx, const e2ee::GroupChangesBody& body);

    /// `audience` without the members whose addition `message` did not know of.
    Audience asWrittenTo(Tx tx, Audience audience, const e2ee::Message& message);

    void join(Tx tx, GroupView& group) { m_seating.join(tx, group); }
    /// Whether enough of the state that a message names is here to judge it.
    bool knows(Tx tx, const GroupView& group, const Incoming& message);
    bool hasNamed(Tx tx, const GroupView& group, const protocol::AccountId& account);

private:
    struct Taking;
    /// Returns whether to go on with the next.
    bool takeOne(Tx tx, Taking& taking, const e2ee::GroupChangesBody::Item& item);
    bool hasWon(Tx tx, Taking& taking, const e2ee::GroupChange& handover);
    void add(Tx tx, Taking& taking, e2ee::GroupChange change);
    bool isAcrossSplit(const GroupView& group, const Incoming& from, const e2ee::Epoch& epoch) const;
    void applyTaken(Tx tx, Taking& taking);
    void takeClosing(Taking& taking, const e2ee::Epoch& closed) const;
    void answerDoubter(Tx tx, Taking& taking, const e2ee::Epoch& theirs);
    void disownLostPrimary(Tx tx, Taking& taking, const e2ee::Epoch& theirs);
    void tryCheckpoint(Tx tx, GroupView& group, e2ee::GroupLog& log);

    void offerHandover(Tx tx, const GroupView& group, const e2ee::GroupChange& handover);
    void takeTimer(Tx tx, const store::Peer& sender, const e2ee::GroupChangesBody& body,
                   const GroupView& group, e2ee::GroupLog& log, bool wasMember);

    const Context& m_context;
    GroupLogs& m_logs;
    GroupSeating& m_seating;
    GroupBriefing& m_briefing;
    Handovers& m_handovers;
    Outbox& m_outbox;
    Timeline& m_timeline;
    /// The checkpoint of each member's device that is across a split. What it writes there cannot wait for
    /// its heads.
    std::map<std::pair<e2ee::GroupId, protocol::DeviceAddress>, e2ee::Epoch> m_foreignEpochs;
};

} // namespace sotto::core
