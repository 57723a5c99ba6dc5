#pragma once

#include "client/core/chat/admission.h"
#include "client/core/chat/group_sync.h"
#include "client/core/chat/receipts.h"
#include "client/core/sync/sibling_source.h"

#include <set>

namespace sotto::core {

/// Tells the user of each message that will not show, by a gap row, and asks the user's other devices for it.
class Gaps {
public:
    using Tx = store::Transaction<store::ConversationStore, store::MessageStore>;

    Gaps(const Context& context, Timeline& timeline, Receipts& receipts, GroupSync& groups,
         SiblingSource& siblings);

    /// Its author can no longer send these. Returns those of groups that are not known here yet.
    e2ee::LostBody take(Tx tx, const Incoming& incoming, const e2ee::LostBody& lost);
    /// `incoming` is a row whose author is out of the group.
    void noteOutsider(Tx tx, const Incoming& incoming, const GroupView& group);
    /// `incoming` is a row that would have to wait, and too many do already.
    void noteOverflow(Tx tx, const Incoming& incoming, const Placement& placement);

private:
    void addInGroup(Tx tx, const store::Peer& author, const GroupView& group,
                    const e2ee::LostBody::Lost& lost);
    void add(Tx tx, const Audience& audience, const store::Peer& author, const e2ee::LostBody::Lost& lost,
             store::Holder heldFor);
    void askSiblings(Tx tx);
    bool takeAllowance(Tx tx, const store::Peer& outsider, const GroupView& group);

    const Context& m_context;
    Timeline& m_timeline;
    Receipts& m_receipts;
    GroupSync& m_groups;
    SiblingSource& m_siblings;
    // These two last for one message, by conversation.
    /// No gap goes above this lamport, so that a thousand leap no further than one.
    std::map<qint64, qint64> m_ceilings;
    std::set<std::pair<qint64, qint64>> m_added;
};

} // namespace sotto::core
