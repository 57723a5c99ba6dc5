#include "server/storage/postgres/news_table.h"

namespace sotto::server {

using protocol::AccountId;

RegistryNews NewsTable::first() {
    RegistryNews news;
    if (auto rows = m_database.query("SELECT pg_current_snapshot()::text"); rows.next())
        news.cursor = rows.text(0);
    auto rows = m_database.query("SELECT l.mailbox, l.node, a.account FROM listeners l "
                                 "JOIN devices d USING (mailbox) JOIN accounts a ON a.id = d.account "
                                 "WHERE l.node <> 0");
    while (rows.next())
        news.listeners.push_back({rows.integer(0), rows.integer(1), rows.fixed<AccountId>(2)});
    return news;
}

/// The cursor comes from the same statement as the rows, and so covers exactly those.
RegistryNews NewsTable::registrySince(const NewsCursor& seen) {
    RegistryNews news;
    std::vector<AccountId> changed;
    auto rows = m_database.query(
        "SELECT pg_current_snapshot()::text, NULL::bytea, 0::bigint, 0::bigint "
        "UNION ALL SELECT '', account, 0, 0 FROM removed_accounts WHERE is_news(changed_in, ?) "
        "UNION ALL SELECT '', account, 0, 0 FROM accounts WHERE is_news(changed_in, ?) "
        "UNION ALL SELECT '', (SELECT a.account FROM devices d JOIN accounts a ON a.id = d.account "
        "  WHERE d.mailbox = l.mailbox), mailbox, node FROM listeners l WHERE is_news(changed_in, ?)",
        seen, seen, seen);
    while (rows.next()) {
        const auto account = AccountId::from(rows.blob(1));
        if (const MailboxId mailbox = rows.integer(2); mailbox != 0)
            news.listeners.push_back({mailbox, rows.integer(3), account.value_or(AccountId())});
        else if (account)
            changed.push_back(*account);
        else
            news.cursor = rows.text(0);
    }
    for (const AccountId& account : changed) {
        AccountChange change{account, m_accounts.find(account)};
        if (change.client)
            news.accounts.push_back(std::move(change));
        else
            news.accounts.push_front(std::move(change));
    }
    return news;
}

MailNews NewsTable::mailSince(const NewsCursor& seen) {
    auto rows = m_database.query("SELECT pg_current_snapshot()::text, 0::bigint "
                                 "UNION SELECT '', mailbox FROM envelopes WHERE is_news(changed_in, ?)",
                                 seen);
    MailNews news;
    while (rows.next()) {
        if (const MailboxId mailbox = rows.integer(1); mailbox != 0)
            news.mailboxes.push_back(mailbox);
        else
            news.cursor = rows.text(0);
    }
    return news;
}

} // namespace sotto::server
