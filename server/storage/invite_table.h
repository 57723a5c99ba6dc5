#pragma once

#include "common/base/clock.h"
#include "common/crypto/types.h"
#include "common/sql/database.h"

namespace sotto::server {

struct Invite {
    qint64 id = 0;
    qint64 usesLeft = 0;
    WallTime expires{};
};

/// Holds the hashes of tokens, so that a copy of the database admits nobody.
class InviteTable {
public:
    explicit InviteTable(sql::Database& database) : m_database(database) {}

    void add(const crypto::Digest& tokenHash, qint64 uses, WallTime expires);
    std::optional<Invite> find(const crypto::Digest& tokenHash);
    /// Those that can still be used, oldest first.
    std::vector<Invite> usable(WallTime now);

    void useOnce(qint64 id);
    /// False if there is no such invite.
    bool revoke(qint64 id);
    void forgetExpiredBefore(WallTime cutoff);

private:
    sql::Database& m_database;
};

} // namespace sotto::server
