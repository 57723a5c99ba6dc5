#pragma once

#include "common/sql/database.h"
#include "server/storage/mailboxes.h"

#include <QHash>
#include <QSet>

namespace sotto::server {

/// Keeps the quota accounts in memory, so that an envelope costs one statement in and one out. That relies
/// on no other process changing envelopes meanwhile, which the lock on the data folder ensures.
class SqliteMailboxes final : public Mailboxes {
public:
    explicit SqliteMailboxes(sql::Database& database) : m_database(database) {}

    Result<MailSlot> append(MailboxId mailbox, AccountNumber sender, const QByteArray& envelope, WallTime now,
                            const MailQuota& quota) override;
    std::vector<MailPage> read(std::span<const MailQuery> queries) override;
    std::vector<MailHead> newestOfEachSender(MailboxId mailbox) override;
    MailAmount total() override;
    QSet<MailboxId> occupied() override;
    bool holdsMailFrom(AccountNumber sender) override;
    void erase(const MailSlot& slot) override;
    void drop(MailboxId mailbox) override;
    std::optional<MailPosition> expire(std::optional<WallTime> cutoff, MailPosition from) override;

    /// Keeps or undoes what the transaction did to the accounts in memory.
    void endTransaction(bool committed);

private:
    struct Change {
        MailboxId mailbox = 0;
        AccountNumber sender = 0;
        MailAmount amount;
    };

    MailPage readPage(const MailQuery& query);
    void cut(const MailSlot& slot);
    void loadAccounts();
    void record(const Change& change);
    void apply(const Change& change, int sign);

    sql::Database& m_database;
    bool m_loaded = false;
    /// SQLite would reuse the position of the newest envelope once that is deleted.
    MailPosition m_lastPosition = 0;
    /// Up to here, an envelope may be smaller than when it was delivered.
    MailPosition m_lastCut = 0;
    QHash<std::pair<MailboxId, AccountNumber>, qint64> m_shares;
    QHash<AccountNumber, qint64> m_sent;
    MailAmount m_total;
    /// Envelopes for these may still be queued behind the job that dropped them.
    QSet<MailboxId> m_dropped;
    std::vector<Change> m_uncommitted;
    std::vector<MailboxId> m_uncommittedDrops;
};

} // namespace sotto::server
