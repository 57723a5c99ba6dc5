#pragma once

#include "client/store/tables/message_store.h"

namespace sotto::store {

/// What a rebuild needs to find, and to change, where a row and its spare are both gone.
class Leftovers : public Table {
public:
    explicit Leftovers(const Table& profile) : Table(profile) {}

    /// The ids that messages or changes name, and that no conversation has.
    std::vector<qint64> lostConversations();
    /// The rows of the messages that have a timer.
    std::vector<qint64> timedRows();

    bool hasSignedPrekey();

    void holdFor(qint64 row, Holder holder);
    void removeGroupChanges(qint64 conversation);

private:
    std::vector<qint64> firstColumnOf(const char* statement);
};

} // namespace sotto::store
