#include "server/storage/prekey_table.h"

namespace sotto::server {

using protocol::PrekeyStock;
using protocol::SuiteId;

std::vector<PrekeyStock> PrekeyTable::stocks(MailboxId owner) {
    std::vector<PrekeyStock> found;
    auto rows = m_database.query("SELECT suite, hash, (SELECT count(*) FROM one_time_prekeys o "
                                 "WHERE o.mailbox = s.mailbox AND o.suite = s.suite) "
                                 "FROM signed_prekeys s WHERE mailbox = ? ORDER BY suite",
                                 owner);
    while (rows.next()) {
        found.push_back({static_cast<SuiteId>(rows.integer(0)), rows.fixed<crypto::Digest>(1),
                         static_cast<int>(rows.integer(2))});
    }
    return found;
}

std::optional<PrekeyStock> PrekeyTable::stock(MailboxId owner, SuiteId suite) {
    for (const PrekeyStock& stock : stocks(owner)) {
        if (stock.suite == suite)
            return stock;
    }
    return std::nullopt;
}

void PrekeyTable::publish(MailboxId owner, SuiteId suite, const crypto::Digest& hash,
                          const protocol::PublishPrekeysRequest& prekeys) {
    m_database.execute(
        "INSERT INTO signed_prekeys (mailbox, suite, hash, record) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (mailbox, suite) DO UPDATE SET hash = excluded.hash, record = excluded.record",
        owner, suite, hash, prekeys.signedPrekey);
    const qsizetype kept = prekeys.replace ? 0 : protocol::MaxOneTimePrekeys - std::ssize(prekeys.oneTime);
    m_database.execute(
        "DELETE FROM one_time_prekeys WHERE mailbox = ? AND suite = ? AND id NOT IN "
        "(SELECT id FROM one_time_prekeys WHERE mailbox = ? AND suite = ? ORDER BY id DESC LIMIT ?)",
        owner, suite, owner, suite, kept);
    for (const QByteArray& prekey : prekeys.oneTime)
        m_database.execute("INSERT INTO one_time_prekeys (mailbox, suite, prekey) VALUES (?, ?, ?)", owner,
                           suite, prekey);
}

std::optional<QByteArray> PrekeyTable::signedPrekey(MailboxId owner, SuiteId suite) {
    auto rows =
        m_database.query("SELECT record FROM signed_prekeys WHERE mailbox = ? AND suite = ?", owner, suite);
    return rows.next() ? std::optional(rows.blob(0)) : std::nullopt;
}

QByteArray PrekeyTable::takeOneTime(MailboxId owner, SuiteId suite) {
    // Two transactions that ask at once get one each, and neither waits.
    const char* const statement =
        m_database.isConcurrent()
            ? "DELETE FROM one_time_prekeys WHERE id = (SELECT id FROM one_time_prekeys WHERE mailbox = ? "
              "AND suite = ? ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED) RETURNING prekey"
            : "DELETE FROM one_time_prekeys WHERE id = (SELECT min(id) FROM one_time_prekeys "
              "WHERE mailbox = ? AND suite = ?) RETURNING prekey";
    auto rows = m_database.query(statement, owner, suite);
    return rows.next() ? rows.blob(0) : QByteArray();
}

} // namespace sotto::server
