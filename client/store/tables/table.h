#pragma once

#include "client/store/tables/vault.h"
#include "common/protocol/ids.h"
#include "common/sql/database.h"

namespace sotto::store {

/// Days since 1970.
using Day = qint64;
using PeerId = qint64;

/// A page of rows ends with the one that takes it past this many bytes, whatever its limit in rows.
inline constexpr qsizetype PageBytes = qsizetype{1} << 20;

struct PeerDevice {
    PeerId peer = 0;
    protocol::DeviceId device = 0;

    auto operator<=>(const PeerDevice&) const = default;
};

template <typename T>
std::optional<T> firstOf(std::vector<T> found) {
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

/// The base of the stores, all of whose functions run inside a transaction of the profile.
class Table {
public:
    Table(sql::Database& database, Vault& vault) : m_database(database), m_vault(vault) {}

protected:
    sql::Database& database() const { return m_database; }
    Vault& vault() const { return m_vault; }

private:
    sql::Database& m_database;
    Vault& m_vault;
};

} // namespace sotto::store
