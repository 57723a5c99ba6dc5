#pragma once

#include "client/core/outbound/outbox.h"
#include "client/e2ee/group_log.h"

namespace sotto::core {

/// Keeps each group's signed history, passes it to those who lack it, and brings the profile in line with
/// what it comes to.
class GroupSync {
public:
    using Tx = store::Transaction<store::ConversationStore, store::DeliveryStore, store::GroupStore,
                                  store::OutdatedStore, store::PeerStore>;

    GroupSync(const Context& context, Outbox& outbox, Timeline& timeline, Changes& changes);

    /// Signs, applies and sends a change of which kind, people and title are set. No `group` creates one.
    Result<GroupView> commit(Tx tx, const std::optional<GroupView>& group, e2ee::GroupChange change);

    struct Outcome {
        bool changed = false;
        /// A change names a parent that is not here.
        bool incomplete = false;
        /// A fork has brought back a title that was withheld.
        bool lacksTitle = false;
        /// Some were left out, since no member vouches for them.
        bool doubted = false;
    };
    Outcome take(Tx tx, const store::Peer& sender, const e2ee::GroupChangesBody& body);
    /// A member gets all; someone who is out gets no more than their own removal.
    void answer(Tx tx, const Incoming& question, const e2ee::GroupId& id);

    /// `message` was dropped since its author or the user is out of the group. Tells the author so, if they
    /// did not know.
    void correct(Tx tx, const Incoming& message, const GroupView& group);
    /// Tells a device as much as answer() would, but for `known` and their ancestors.
    void tellChanges(Tx tx, const store::Peer& to, protocol::DeviceId device, const GroupView& group,
                     const std::vector<e2ee::ChangeId>& known = {});
    /// A timer has come that was set in the state `heads`. Tells it to those whom the user has added since.
    void passOnTimer(Tx tx, const GroupView& group, const std::vector<e2ee::ChangeId>& heads);

    /// Shows what was held while the user was invited.
    void join(Tx tx, GroupView& group);
    bool knows(Tx tx, const GroupView& group, const std::vector<e2ee::ChangeId>& heads);

private:
    /// The new changes that need no member to vouch for them or for one before them.
    e2ee::GroupChangesBody credibleChanges(Tx tx, const GroupView& group, const e2ee::GroupLog& log,
                                           std::size_t firstNew);
    bool isByUnlinkedDevice(Tx tx, const e2ee::GroupChange& change);
    /// The changes from `firstNew` on have just been added to `log`.
    GroupView apply(Tx tx, const std::optional<GroupView>& before, const e2ee::GroupLog& log,
                    std::size_t firstNew);
    void seatMembers(Tx tx, GroupView& group, const e2ee::GroupState& state);
    std::optional<Membership> membershipIn(Tx tx, const GroupView& group, const e2ee::GroupLog& log);
    void showChanges(Tx tx, const GroupView& group, const e2ee::GroupLog& log, std::size_t firstNew);
    void close(Tx tx, const GroupView& group, bool wasRemoved);
    void updateNewcomers(Tx tx, const GroupView& before, const GroupView& group, const e2ee::GroupLog& log,
                         std::size_t firstNew);

    void takeTimer(Tx tx, const store::Peer& sender, const e2ee::GroupChangesBody& body,
                   const e2ee::GroupLog& log, bool wasMember);
    std::optional<e2ee::GroupChangesBody::Timer> timerOf(Tx tx, const GroupView& group);
    std::vector<store::Peer> peersOf(Tx tx, const std::vector<e2ee::GroupPerson>& people);
    store::Deliveries parcelsOf(Tx tx, const GroupView& group, const e2ee::GroupLog& log,
                                const std::function<bool(std::size_t)>& wanted,
                                const std::optional<e2ee::GroupChangesBody::Timer>& timer = {});

    const Context& m_context;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Changes& m_changes;
};

} // namespace sotto::core
