#pragma once

#include "common/sql/database.h"
#include "server/registry/client.h"

namespace sotto::server {

class PrekeyTable {
public:
    explicit PrekeyTable(sql::Database& database) : m_database(database) {}

    /// One for each suite that has a signed prekey.
    std::vector<protocol::PrekeyStock> stocks(MailboxId owner);
    std::optional<protocol::PrekeyStock> stock(MailboxId owner, protocol::SuiteId suite);

    /// `hash` is that of the signed prekey. Beyond MaxOneTimePrekeys, the oldest are dropped.
    void publish(MailboxId owner, protocol::SuiteId suite, const crypto::Digest& hash,
                 const protocol::PublishPrekeysRequest& prekeys);

    std::optional<QByteArray> signedPrekey(MailboxId owner, protocol::SuiteId suite);
    /// Deletes and returns the oldest. Empty if there is none.
    QByteArray takeOneTime(MailboxId owner, protocol::SuiteId suite);

private:
    sql::Database& m_database;
};

} // namespace sotto::server
