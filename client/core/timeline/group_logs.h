#pragma once

#include "client/core/timeline/group_view.h"
#include "client/e2ee/group_log.h"

#include <QCache>

namespace sotto::core {

/// Each group's stored changes. It keeps the latest few logs in memory, so that a change costs the same
/// however many came before it.
class GroupLogs {
public:
    using Tx = store::Transaction<store::GroupStore>;
    using Log = std::shared_ptr<e2ee::GroupLog>;

    explicit GroupLogs(const Context& context) : m_context(context) {}

    Log of(Tx tx, const GroupView& group);
    /// Comes before a log is added to, since the transaction may fail before save().
    void forget(const GroupView& group) { m_cached.remove(group.conversation); }
    /// Stores `changes`, which are new in `log` or were completed, and `group` as its view.
    void save(Tx tx, GroupView& group, const Log& log, const e2ee::GroupChanges& changes);

private:
    struct Cached {
        e2ee::MessageId revision;
        Log log;
    };
    static constexpr qsizetype MostCached = 8;

    const Context& m_context;
    QCache<qint64, Cached> m_cached{MostCached};
};

} // namespace sotto::core
