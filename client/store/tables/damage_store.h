#pragma once

#include "client/store/tables/table.h"

namespace sotto::store {

/// The record of the damage that was found. What cost a message, or something done to one, stays on it for as
/// long as that message's row does. All else stays until it has been reported.
class DamageStore : public Table {
public:
    using Table::Table;

    qint64 rowsInProfile() { return database().rowCount(); }

    /// `source` names a table. `bytes` are what did not open, and `message` is a row, or 0.
    void add(const QString& source, ByteView bytes = {}, qint64 message = 0);

    qint64 count();
    /// What concerns the messages of this conversation, or with 0, of all.
    qint64 countInMessages(qint64 conversation);
    void markReported();
};

} // namespace sotto::store
