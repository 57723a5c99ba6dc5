#pragma once

#include "common/crypto/provider.h"
#include "common/protocol/ids.h"
#include "common/sql/database.h"

namespace sotto::server {

/// Values that are written once and kept for good. The server knows what neither they nor their slots mean.
class SlotTable {
public:
    explicit SlotTable(sql::Database& database) : m_database(database) {}

    std::optional<crypto::Digest> find(const crypto::Digest& slot);
    qint64 countFilledBy(const protocol::AccountId& account);
    void fill(const crypto::Digest& slot, const crypto::Digest& value, const protocol::AccountId& filler);

private:
    sql::Database& m_database;
};

} // namespace sotto::server
