#pragma once

#include "common/sql/database.h"

namespace sotto::store {

/// The conversations whose present state this device has yet to learn.
class OutdatedStore {
public:
    explicit OutdatedStore(sql::Database& database) : m_database(database) {}

    /// False if it is outdated already.
    bool add(qint64 conversation, qint64 lamport) {
        return m_database.execute("INSERT OR IGNORE INTO outdated VALUES (?, ?)", conversation, lamport) > 0;
    }

    /// The conversation's lamport when it became outdated, or nothing if it is not.
    std::optional<qint64> since(qint64 conversation) {
        return m_database.integer("SELECT lamport FROM outdated WHERE conversation = ?", conversation);
    }

    void remove(qint64 conversation) {
        m_database.execute("DELETE FROM outdated WHERE conversation = ?", conversation);
    }

private:
    sql::Database& m_database;
};

} // namespace sotto::store
