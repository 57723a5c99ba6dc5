#include "server/routing/sweeper.h"

namespace sotto::server {

void Sweeper::tick(SteadyTime now) {
    if (m_stepping)
        return;
    if (!m_resumeAt && now >= m_nextSweep) {
        m_nextSweep = now + sweepInterval(m_node.policy.retention);
        m_resumeAt = 0;
    }
    if (m_resumeAt)
        step(m_node.clock.now(), *m_resumeAt);
}

void Sweeper::step(WallTime now, MailPosition from) {
    using Progress = Result<std::optional<MailPosition>>;
    m_stepping = true;
    m_node.jobs.submit(
        Effect::Frees,
        [now, from, retention = m_node.policy.retention](Store& store) -> Progress {
            if (from == 0) {
                store.invites().forgetExpiredBefore(now - ExpiredInviteMemory);
                store.links().expire(now);
                store.lockRooms();
                if (store.rooms().eraseExpired(now))
                    store.scrubAfterCommit();
                if (store.accounts().eraseUnneededLists())
                    store.scrubAfterCommit();
            }
            return store.mailboxes().expire(
                retention ? std::optional<WallTime>(now - *retention) : std::nullopt, from);
        },
        [this](const Progress& next) {
            m_stepping = false;
            m_resumeAt = next ? *next : std::nullopt;
        });
}

} // namespace sotto::server
