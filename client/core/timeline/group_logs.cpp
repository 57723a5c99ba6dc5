#include "client/core/timeline/group_logs.h"

namespace sotto::core {

GroupLogs::Log GroupLogs::of(Tx tx, const GroupView& group) {
    // After a rollback, the view names another revision.
    if (const Cached* cached = m_cached.object(group.conversation);
        cached != nullptr && cached->revision == group.revision)
        return cached->log;
    auto log = std::make_shared<e2ee::GroupLog>();
    for (const SecretBytes& stored : tx.groups().changes(group.conversation))
        log->add(decodeChange(m_context, stored.view()));
    m_cached.insert(group.conversation, new Cached{group.revision, log});
    return log;
}

void GroupLogs::save(Tx tx, GroupView& group, const Log& log, const e2ee::GroupChanges& changes) {
    for (const e2ee::GroupChange* change : changes)
        tx.groups().addChange(group.conversation, change->id, encodeChange(*change));
    group.revision = m_context.crypto.randomId<e2ee::MessageId>();
    group.save(tx);
    m_cached.insert(group.conversation, new Cached{group.revision, log});
}

} // namespace sotto::core
