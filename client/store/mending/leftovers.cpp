#include "client/store/mending/leftovers.h"

#include "client/store/tables/prekey_store.h"

namespace sotto::store {

std::vector<qint64> Leftovers::firstColumnOf(const char* statement) {
    std::vector<qint64> values;
    for (sql::Rows rows = database().query(statement); rows.next();)
        values.push_back(rows.integer(0));
    return values;
}

std::vector<qint64> Leftovers::lostConversations() {
    return firstColumnOf("SELECT conversation FROM messages UNION SELECT conversation FROM group_changes"
                         " EXCEPT SELECT id FROM conversations");
}

std::vector<qint64> Leftovers::timedRows() {
    return firstColumnOf("SELECT id FROM messages WHERE lifetime > 0");
}

bool Leftovers::hasSignedPrekey() {
    return database().integer("SELECT 1 FROM prekeys WHERE kind = ?", PrekeyKind::Signed) == 1;
}

void Leftovers::holdFor(qint64 row, Holder holder) {
    database().execute("UPDATE messages SET held = ? WHERE id = ?", holder, row);
}

void Leftovers::removeGroupChanges(qint64 conversation) {
    database().execute("DELETE FROM group_changes WHERE conversation = ?", conversation);
}

} // namespace sotto::store
