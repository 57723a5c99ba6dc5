#pragma once

#include "client/core/chat/group_seating.h"
#include "client/core/chat/handovers.h"

namespace sotto::core {

/// Signs the user's changes of a group, takes those of others, and passes them to whoever lacks them.
class GroupSync {
public:
    using Tx = store::Transaction<store::ConversationStore, store::DeliveryStore, store::GroupStore,
                                  store::OutdatedStore, store::PeerStore>;

    GroupSync(const Context& context, GroupLogs& logs, GroupSeating& seating, Handovers& handovers,
              Outbox& outbox, Timeline& timeline);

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
        /// A handover waits for the server's word.
        bool waits = false;
        /// The present title was withheld.
        bool lacksTitle = false;
    };
    Outcome take(Tx tx, const Incoming& incoming, const e2ee::GroupChangesBody& body);
    e2ee::GroupQuestionBody question(Tx tx, const e2ee::GroupId& id);
    /// A member gets all; someone who is out gets no more than their own removal.
    void answer(Tx tx, const Incoming& incoming, const e2ee::GroupQuestionBody& question);

    /// `message` was dropped since its author or the user is out of the group. Tells the author so, if they
    /// did not know.
    void correct(Tx tx, const Incoming& message, const GroupView& group);
    /// Tells a device as much as answer() would, but for what `known` includes.
    void tellChanges(Tx tx, const store::Peer& to, protocol::DeviceId device, const GroupView& group,
                     const std::optional<e2ee::GroupRef>& known = {});
    /// A timer has come that was set in the state `heads`. Tells it to those whom the user has added since.
    void passOnTimer(Tx tx, const GroupView& group, const std::vector<e2ee::ChangeId>& heads);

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
    void applyTaken(Tx tx, Taking& taking);

    void offerHandover(Tx tx, const GroupView& group, const e2ee::GroupChange& handover);
    /// This device's changes that `heads` do not descend from.
    e2ee::GroupChanges ownChangesBeside(e2ee::GroupLog& log, const std::vector<e2ee::ChangeId>& heads) const;
    void updateNewcomers(Tx tx, const GroupView& before, const Taking& taking);
    void repeatDeparture(Tx tx, const Taking& taking);
    void remindAbsentOwner(Tx tx, const GroupView& before, const GroupView& group, e2ee::GroupLog& log);

    void takeTimer(Tx tx, const store::Peer& sender, const e2ee::GroupChangesBody& body,
                   const GroupView& group, e2ee::GroupLog& log, bool wasMember);
    std::optional<e2ee::GroupChangesBody::Timer> timerOf(Tx tx, const GroupView& group);
    std::vector<store::Peer> peersOf(Tx tx, const std::vector<e2ee::GroupPerson>& people);
    store::Deliveries parcelsFor(Tx tx, const GroupView& group, e2ee::GroupLog& log,
                                 const protocol::AccountId& reader,
                                 const std::optional<e2ee::GroupRef>& known = {});
    store::Deliveries parcelsOf(Tx tx, const GroupView& group,
                                const std::vector<e2ee::GroupChangesBody::Item>& items,
                                const std::optional<e2ee::GroupChangesBody::Timer>& timer = {});

    const Context& m_context;
    GroupLogs& m_logs;
    GroupSeating& m_seating;
    Handovers& m_handovers;
    Outbox& m_outbox;
    Timeline& m_timeline;
};

} // namespace sotto::core
