#include "server/storage/sqlite/sqlite_mailboxes.h"

#include "server/storage/notices.h"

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
    if (!quota.admits(m_shares.value({mailbox, sender}), m_sent.value(sender), envelope.size()))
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

std::vector<MailHead> SqliteMailboxes::newestOfEachSender(MailboxId mailbox) {
    return newestHeads(m_database, mailbox);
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

bool SqliteMailboxes::holdsMailFrom(AccountNumber sender) {
    loadAccounts();
    return m_sent.value(sender) > 0;
}

void SqliteMailboxes::erase(const MailSlot& slot) {
    loadAccounts();
    const qint64 size =
        slot.position > m_lastCut
            ? slot.size
            : m_database.integer("SELECT length(envelope) FROM envelopes WHERE id = ?", slot.position)
                  .value_or(0);
    if (m_database.execute("DELETE FROM envelopes WHERE id = ?", slot.position) > 0)
        record({slot.mailbox, slot.sender, {-1, -size}});
}

void SqliteMailboxes::cut(const MailSlot& slot) {
    loadAccounts();
    m_database.execute("UPDATE envelopes SET envelope = substr(envelope, 1, ?) WHERE id = ?", NoticeSize,
                       slot.position);
    m_lastCut = std::max(m_lastCut, slot.position);
    record({slot.mailbox, slot.sender, {0, NoticeSize - slot.size}});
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

std::optional<MailPosition> SqliteMailboxes::expire(std::optional<WallTime> cutoff, MailPosition from) {
    if (!cutoff)
        return std::nullopt;
    std::vector<MailHead> heads;
    std::optional<MailPosition> last;
    for (auto rows = m_database.query("SELECT mailbox, id, sender, length(envelope), iif(stored_at < ?, "
                                      "substr(envelope, 1, ?), NULL), "
                                      "stored_at FROM envelopes WHERE id > ? ORDER BY id LIMIT ?",
                                      cutoff->count(), NoticeSize, from, EnvelopesPerSweepStep);
         rows.next();) {
        last = rows.integer(1);
        if (WallTime(rows.integer(5)) < *cutoff)
            heads.push_back(headIn(rows));
    }
    for (const auto& [mailbox, highest] : highestPositions(heads)) {
        for (auto rows =
                 m_database.query("SELECT mailbox, id, sender, length(envelope), envelope FROM envelopes "
                                  "WHERE mailbox = ? AND id < ? AND length(envelope) = ?",
                                  mailbox, highest, NoticeSize);
             rows.next();)
            heads.push_back(headIn(rows));
    }
    const ExpiryPlan plan = planExpiry(std::move(heads));
    for (const MailSlot& slot : plan.erased)
        erase(slot);
    for (const MailSlot& slot : plan.cut)
        cut(slot);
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
