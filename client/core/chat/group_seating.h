#pragma once

#include "client/core/outbound/outbox.h"
#include "client/core/timeline/group_logs.h"

namespace sotto::core {

/// Brings the profile in line with what a group's changes come to: its view, its people and its rows.
class GroupSeating {
public:
    using Tx = store::Transaction<store::ConversationStore, store::DeliveryStore, store::GroupStore,
                                  store::OutdatedStore, store::PeerStore, store::SettingStore>;

    GroupSeating(const Context& context, GroupLogs& logs, Outbox& outbox, Timeline& timeline,
                 Changes& changes);

    /// `added` are new in `log`, and `completed` have gained a title or a roster.
    void apply(Tx tx, GroupView& group, const GroupLogs::Log& log, const e2ee::GroupChanges& added,
               const e2ee::GroupChanges& completed = {});
    /// Works out every view again if another version made them, which knew other rules.
    void applyAfterUpgrade(Tx tx);
    /// Shows what was held while the user was invited.
    void join(Tx tx, GroupView& group);

private:
    void updatePeers(Tx tx, const GroupView& before, const GroupView& group);
    std::optional<Membership> membershipIn(Tx tx, const GroupView& group, e2ee::GroupLog& log);
    void close(Tx tx, const GroupView& group, bool wasRemoved);
    e2ee::GroupChanges showChanges(Tx tx, const GroupView& group, e2ee::GroupLog& log,
                                   const e2ee::GroupChanges& added);
    void showOutcomes(Tx tx, const GroupView& before, const GroupView& group, e2ee::GroupLog& log,
                      const e2ee::GroupChanges& shown);

    const Context& m_context;
    GroupLogs& m_logs;
    Outbox& m_outbox;
    Timeline& m_timeline;
    Changes& m_changes;
};

/// As far as this device knows.
bool isByUnlinkedDevice(store::Transaction<store::PeerStore> tx, const e2ee::GroupChange& change);

} // namespace sotto::core
