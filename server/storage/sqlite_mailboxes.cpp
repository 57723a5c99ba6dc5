#include "server/storage/sqlite_mailboxes.h"

namespace sotto::server {
namespace {

template <typename Key>
void addBytes(QHash<Key, qint64>& accounts, const Key& key, qint64 bytes) {
    qint64& balance = accounts[key];
    balance += bytes;
    if (balance == 0)
        accounts.remove(key);
}

} // namespace

Result<MailSlot> SqliteMailboxes::append(MailboxId mailbox, AccountNumber sender, const QByteArray& envelope,
                                         WallTime now, const MailQuota& quota) {
    loadAccounts();
    if (m_dropped.contains(mailbox))
        return ErrorCode::UnknownDevice;
    if (m_shares.value({mailbox, sender}) + envelope.size() > quota.inOneMailbox ||
        m_sent.value(sender) + envelope.size() > quota.inAllMailboxes)
        return ErrorCode::MailboxFull;

    const MailSlot slot{mailbox, ++m_lastPosition, sender, envelope.size()};
    m_database.execute(
        "INSERT INTO envelopes (id, mailbox, sender, stored_at, envelope) VALUES (?, ?, ?, ?, ?)",
        slot.position, mailbox, sender, now.count(), envelope);
    record({mailbox, sender, {1, slot.size}});
    return slot;
}

std::vector<MailPage> SqliteMailboxes::read(std::span<const MailQuery> queries) {
    loadAccounts();
    std::vector<MailPage> pages;
    pages.reserve(queries.size());
    for (const MailQuery& query : queries)
        pages.push_back(readPage(query));
    return pages;
}

MailPage SqliteMailboxes::readPage(const MailQuery& query) {
    MailPage page;
    page.newest =
        m_database.integer("SELECT max(id) FROM envelopes WHERE mailbox = ?", query.mailbox).value_or(0);
    qint64 bytes = 0;
    auto rows = m_database.query(
        "SELECT id, sender, envelope FROM envelopes WHERE mailbox = ? AND id > ? ORDER BY id", query.mailbox,
        query.after);
    while (std::ssize(page.mail) < query.enough.envelopes && bytes < query.enough.bytes && rows.next()) {
        const QByteArray envelope = rows.blob(2);
        page.mail.push_back({{query.mailbox, rows.integer(0), rows.integer(1), envelope.size()}, envelope});
        bytes += envelope.size();
    }
    page.complete = page.mail.empty() || page.mail.back().slot.position >= page.newest;
    return page;
}

MailAmount SqliteMailboxes::total() {
    loadAccounts();
    return m_total;
}

QSet<MailboxId> SqliteMailboxes::occupied() {
    loadAccounts();
    QSet<MailboxId> mailboxes;
    for (const auto& [mailbox, sender] : m_shares.keys())
        mailboxes.insert(mailbox);
    return mailboxes;
}

void SqliteMailboxes::erase(const MailSlot& slot) {
    loadAccounts();
    if (m_database.execute("DELETE FROM envelopes WHERE id = ?", slot.position) > 0)
        record({slot.mailbox, slot.sender, {-1, -slot.size}});
}

void SqliteMailboxes::drop(MailboxId mailbox) {
    loadAccounts();
    for (auto rows = m_database.query("SELECT sender, count(*), sum(length(envelope)) FROM envelopes "
                                      "WHERE mailbox = ? GROUP BY sender",
                                      mailbox);
         rows.next();)
        record({mailbox, rows.integer(0), {-rows.integer(1), -rows.integer(2)}});
    m_database.execute("DELETE FROM envelopes WHERE mailbox = ?", mailbox);
    m_dropped.insert(mailbox);
    m_uncommittedDrops.push_back(mailbox);
}

std::optional<MailPosition> SqliteMailboxes::expire(WallTime cutoff, MailPosition from) {
    std::vector<MailSlot> expired;
    std::optional<MailPosition> last;
    for (auto rows =
             m_database.query("SELECT mailbox, id, sender, length(envelope), stored_at FROM envelopes "
                              "WHERE id > ? ORDER BY id LIMIT ?",
                              from, EnvelopesPerSweepStep);
         rows.next();) {
        last = rows.integer(1);
        if (WallTime(rows.integer(4)) < cutoff)
            expired.push_back({rows.integer(0), rows.integer(1), rows.integer(2), rows.integer(3)});
    }
    for (const MailSlot& slot : expired)
        erase(slot);
    return last;
}

void SqliteMailboxes::endTransaction(bool committed) {
    if (!committed) {
        for (const Change& change : m_uncommitted)
            apply(change, -1);
        for (const MailboxId mailbox : m_uncommittedDrops)
            m_dropped.remove(mailbox);
    }
    m_uncommitted.clear();
    m_uncommittedDrops.clear();
}

void SqliteMailboxes::loadAccounts() {
    if (m_loaded)
        return;
    m_shares.clear();
    m_sent.clear();
    m_total = {};
    for (auto rows =
             m_database.query("SELECT mailbox, sender, length(envelope), id FROM envelopes ORDER BY id");
         rows.next();) {
        apply({rows.integer(0), rows.integer(1), {1, rows.integer(2)}}, 1);
        m_lastPosition = rows.integer(3);
    }
    m_loaded = true;
}

void SqliteMailboxes::record(const Change& change) {
    apply(change, 1);
    m_uncommitted.push_back(change);
}

void SqliteMailboxes::apply(const Change& change, int sign) {
    const qint64 bytes = sign * change.amount.bytes;
    addBytes(m_shares, {change.mailbox, change.sender}, bytes);
    addBytes(m_sent, change.sender, bytes);
    m_total.bytes += bytes;
    m_total.envelopes += sign * change.amount.envelopes;
}

} // namespace sotto::server
