#pragma once

#include "client/core/outbound/outbox.h"
#include "client/core/timeline/group_logs.h"

namespace sotto::core {

/// Passes a group's changes to whoever lacks them, and to each only what they may know.
class GroupBriefing {
public:
    using Tx = store::Transaction<store::ConversationStore, store::DeliveryStore, store::GroupStore,
                                  store::OutdatedStore, store::PeerStore, store::SettingStore>;

    /// What one message has brought.
    struct News {
        QSet<e2ee::ChangeId> fresh;
        /// This device's own changes, which those did not know.
        e2ee::GroupChanges unseen;
        /// All of whom the states spoke that a checkpoint of the user's has replaced.
        std::vector<e2ee::GroupPerson> former;
    };

    GroupBriefing(const Context& context, GroupLogs& logs, Outbox& outbox);

    void announce(Tx tx, const GroupView& group, const e2ee::GroupChange& change,
                  const std::vector<e2ee::GroupPerson>& people);
    /// Sends them all that a member needs.
    void brief(Tx tx, const GroupView& group, e2ee::GroupLog& log,
               const std::vector<e2ee::GroupPerson>& people);
    /// Tells those whom the authors of `news` will not have reached.
    void followUp(Tx tx, const GroupView& before, const GroupView& group, e2ee::GroupLog& log,
                  const News& news);
    /// Shows the sender that `author`, whose change they passed on, is out.
    void tellOfDoubt(Tx tx, const Incoming& incoming, const GroupView& group, e2ee::GroupLog& log,
                     const protocol::AccountId& author);
    /// Shows those who are out why. Whoever is not convinced then calls doubt().
    void tellThoseOut(Tx tx, const GroupView& group, e2ee::GroupLog& log,
                      std::vector<e2ee::GroupPerson> people);
    /// The user may be out, though their changes say otherwise. Sends these to the owner, who has the last
    /// word: once a day for each state, unless the owner has `prompted` it.
    void doubt(Tx tx, const GroupView& group, e2ee::GroupLog& log, bool prompted);
    /// That word, to a sender who is out and sees themselves in at the checkpoint `theirs`.
    void close(Tx tx, const Incoming& incoming, const GroupView& group, e2ee::GroupLog& log,
               const e2ee::Epoch& theirs);
    /// For all that a member needs. One who has left is not asked, since their word would be doubted.
    void askOwner(Tx tx, const GroupView& group);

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
    /// This device has kept the timer to admins, unknown to whoever had these heads.
    bool crossesOwnRestriction(Tx tx, const GroupView& group, const std::vector<e2ee::ChangeId>& heads);

    /// This device's changes that `heads` do not descend from.
    e2ee::GroupChanges ownChangesBeside(e2ee::GroupLog& log, const std::vector<e2ee::ChangeId>& heads) const;

private:
    void updateNewcomers(Tx tx, const GroupView& before, const GroupView& group, e2ee::GroupLog& log,
                         const News& news);
    void repeatDeparture(Tx tx, const GroupView& group, e2ee::GroupLog& log, const News& news);
    void repeatTitle(Tx tx, const GroupView& before, const GroupView& group, e2ee::GroupLog& log,
                     const News& news);
    void tellOwnOutsiders(Tx tx, const GroupView& before, const GroupView& group, e2ee::GroupLog& log);
    void askThoseBack(Tx tx, const GroupView& before, e2ee::GroupLog& log, const News& news);
    void remindAbsentOwner(Tx tx, const GroupView& before, const GroupView& group, e2ee::GroupLog& log);

    store::Deliveries parcelsFor(Tx tx, const GroupView& group, e2ee::GroupLog& log,
                                 const protocol::AccountId& reader,
                                 const std::optional<e2ee::GroupRef>& known = {});
    /// Splits the changes. Only the last part says who is in or out.
    store::Deliveries parcelsOf(Tx tx, const GroupView& group, e2ee::GroupChangesBody whole);

    const Context& m_context;
    GroupLogs& m_logs;
    Outbox& m_outbox;
};

} // namespace sotto::core
