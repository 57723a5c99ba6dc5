#pragma once

#include "server/cluster/listener_directory.h"

namespace sotto::server {

/// Brings in from the store what other nodes have done: changes to the registry with every batch, and new
/// mail each second. So a notice only ever saves time, and nothing depends on its arrival.
class CatchUp {
public:
    /// The registry holds at least what `start` covers.
    CatchUp(Router& router, ListenerDirectory& listenerDirectory, const NewsCursor& start)
        : m_router(router), m_listenerDirectory(listenerDirectory), m_seen{start, start}, m_durable(m_seen) {}

    /// Goes first in every batch.
    std::unique_ptr<Job> job();
    /// That batch has committed a change.
    void confirm() { m_durable = m_seen; }
    void tick(SteadyTime now);

    /// As Peers::recentChange().
    const AccountChange* recentChange(const protocol::AccountId& account) const;
    /// The database came back without something that it had committed. No batch succeeds any more.
    bool wentBack() const { return m_wentBack; }

private:
    class NewsJob;
    using Changes = QHash<protocol::AccountId, AccountChange>;

    struct Cursors {
        NewsCursor registry;
        NewsCursor mail;
    };

    Router& m_router;
    ListenerDirectory& m_listenerDirectory;
    Cursors m_seen;
    /// After a crash, PostgreSQL may number new transactions as it did some that never reached its disk.
    /// These cursors are older than a commit, and so cover none of those.
    Cursors m_durable;
    /// The store's count of connections when a job last succeeded.
    int m_connection = 0;
    bool m_wentBack = false;
    bool m_mailDue = false;
    SteadyTime m_nextMail{};
    /// What this batch has found, and the last one that succeeded, which its jobs may also have missed.
    Changes m_current;
    Changes m_previous;
};

} // namespace sotto::server
