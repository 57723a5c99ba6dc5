#pragma once

#include "common/base/clock.h"
#include "common/protocol/link_requests.h"
#include "common/sql/database.h"
#include "server/registry/client.h"

namespace sotto::server {

/// The slots through which a primary and a new device pass notes: at most one for each account.
class LinkTable {
public:
    explicit LinkTable(sql::Database& database) : m_database(database) {}

    /// Nothing if there is no such slot, or it has expired.
    std::optional<AccountNumber> owner(const protocol::LinkSlotId& slot, WallTime now);
    std::optional<QByteArray> note(const protocol::LinkSlotId& slot, int step);

    /// `slot` has no owner.
    void open(const protocol::LinkSlotId& slot, AccountNumber owner, WallTime now);
    /// That step has no note.
    void put(const protocol::LinkSlotId& slot, int step, const QByteArray& note, WallTime now);
    void close(const protocol::LinkSlotId& slot);
    void expire(WallTime now);

private:
    sql::Database& m_database;
};

} // namespace sotto::server
