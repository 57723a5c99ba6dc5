#include "server/cluster/catch_up.h"

#include "server/storage/postgres/postgres_store.h"

namespace sotto::server {
namespace {

constexpr auto MailCheckInterval = 1s;

} // namespace

class CatchUp::NewsJob final : public Job {
public:
    explicit NewsJob(CatchUp& owner)
        : Job(Effect::Reads), m_owner(owner), m_checksMail(std::exchange(owner.m_mailDue, false)),
          m_latest(owner.m_router.node().jobs.history().latest()) {}

    void run(Store& store) override {
        auto& shared = dynamic_cast<PostgresStore&>(store);
        m_connection = shared.connectionCount();
        const bool reconnected = m_connection != m_owner.m_connection;
        m_wentBack = m_wentBack || m_owner.m_wentBack || (reconnected && !store.history().includes(m_latest));
        if (m_wentBack)
            throw sql::Failure({ErrorCode::Damaged, {}});

        const Cursors& seen = reconnected ? m_owner.m_durable : m_owner.m_seen;
        m_registry = shared.news().registrySince(seen.registry);
        m_mail = m_checksMail || reconnected ? shared.news().mailSince(seen.mail) : MailNews{seen.mail};
        for (const AccountChange& change : m_registry.accounts)
            m_owner.m_current.insert(change.account, change);
    }

    void finish(bool done) override {
        m_owner.m_wentBack = m_wentBack;
        Changes found = std::exchange(m_owner.m_current, {});
        if (!done)
            return;
        m_owner.m_previous = std::move(found);
        m_owner.m_connection = m_connection;
        m_owner.m_seen = {m_registry.cursor, m_mail.cursor};
        for (const AccountChange& change : m_registry.accounts)
            m_owner.m_router.membership().apply(change);
        for (const Listener& listener : m_registry.listeners)
            m_owner.m_listenerDirectory.take(listener);
        for (const MailboxId mailbox : m_mail.mailboxes)
            m_owner.m_router.delivery().wake(mailbox);
    }

private:
    CatchUp& m_owner;
    bool m_checksMail;
    HistoryPoint m_latest;
    int m_connection = 0;
    bool m_wentBack = false;
    RegistryNews m_registry;
    MailNews m_mail;
};

std::unique_ptr<Job> CatchUp::job() {
    return std::make_unique<NewsJob>(*this);
}

void CatchUp::tick(SteadyTime now) {
    if (now < m_nextMail)
        return;
    m_nextMail = now + MailCheckInterval - Router::TickInterval / 2;
    m_mailDue = true;
    m_router.node().jobs.demand();
}

const AccountChange* CatchUp::recentChange(const protocol::AccountId& account) const {
    for (const Changes* changes : {&m_current, &m_previous}) {
        if (const auto found = changes->find(account); found != changes->end())
            return &*found;
    }
    return nullptr;
}

} // namespace sotto::server
