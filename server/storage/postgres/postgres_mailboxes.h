#pragma once

#include "common/sql/database.h"
#include "server/storage/mailboxes.h"

#include <QHash>

#include <deque>

namespace sotto::server {

/// Collects a transaction's envelopes and makes a few statements of them all, since each is a round trip.
/// The rows that two nodes may both want are locked last and in one order, so that nodes cannot deadlock and
/// wait for no more than one another's commit. In return, a quota misses what other nodes have yet to commit.
class PostgresMailboxes final : public Mailboxes {
public:
    explicit PostgresMailboxes(sql::Database& database) : m_database(database) {}

    void expect(MailboxId mailbox, AccountNumber sender) override;
    void prepare() override;
    Result<MailSlot> append(MailboxId mailbox, AccountNumber sender, const QByteArray& envelope, WallTime now,
                            const MailQuota& quota) override;
    std::vector<MailPage> read(std::span<const MailQuery> queries) override;
    std::vector<MailHead> newestOfEachSender(MailboxId mailbox) override;
    MailAmount total() override;
    QSet<MailboxId> occupied() override;
    bool holdsMailFrom(AccountNumber sender) override;
    void erase(const MailSlot& slot) override { m_open.erased.emplace_back(slot.mailbox, slot.position); }
    void drop(MailboxId mailbox) override;
    std::optional<MailPosition> expire(std::optional<WallTime> cutoff, MailPosition from) override;

    bool hasChanges() const { return !m_open.added.empty() || !m_open.erased.empty() || !m_open.cut.empty(); }
    /// Comes just before the commit.
    void finishTransaction();
    void forgetTransaction() { m_open = {}; }

private:
    /// A sender, and a mailbox or 0 for all of them.
    using Share = std::pair<AccountNumber, MailboxId>;

    using Place = std::pair<MailboxId, MailPosition>;

    /// Envelopes to insert, by column.
    struct Unwritten {
        std::vector<qint64> positions;
        std::vector<qint64> mailboxes;
        std::vector<qint64> senders;
        std::vector<qint64> times;
        std::vector<qint64> offsets;
        std::vector<qint64> sizes;
        QByteArray envelopes;
    };

    struct Transaction {
        std::vector<Share> expected;
        /// Drawn from the sequence and not used yet, lowest first.
        std::deque<MailPosition> positions;
        /// In bytes, with what this transaction has appended.
        QHash<Share, qint64> used;
        QSet<MailboxId> dropped;
        Unwritten unwritten;
        /// What `shares` has yet to learn of appends and drops.
        QHash<Share, qint64> added;
        std::vector<Place> erased;
        /// To be cut down to notices.
        std::vector<Place> cut;
    };

    void writeEnvelopes();
    void cutEnvelopes();

    sql::Database& m_database;
    Transaction m_open;
};

} // namespace sotto::server
