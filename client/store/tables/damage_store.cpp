#include "client/store/tables/damage_store.h"

namespace sotto::store {

void DamageStore::add(const QString& source, ByteView bytes, qint64 message) {
    database().execute("INSERT INTO damage (source, message, reported, bytes) VALUES (?, nullif(?, 0), 0, ?)",
                       source, message, bytes);
}

qint64 DamageStore::count() {
    return soundValue(
        database().integer("SELECT count(*) FROM damage WHERE message IS NOT NULL OR reported = 0"));
}

qint64 DamageStore::countInMessages(qint64 conversation) {
    return soundValue(
        database().integer("SELECT count(*) FROM damage CROSS JOIN messages ON messages.id = message"
                           " WHERE ? IN (0, conversation)",
                           conversation));
}

void DamageStore::markReported() {
    database().execute("DELETE FROM damage WHERE message IS NULL AND bytes = x''");
    database().execute("UPDATE damage SET reported = 1 WHERE reported = 0");
}

} // namespace sotto::store
