#include "client/store/tables/group_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {

std::optional<SecretBytes> GroupStore::view(qint64 conversation) {
    sql::Rows rows = database().query("SELECT sealed FROM group_views WHERE conversation = ?", conversation);
    return rows.next() ? std::optional(vault().open(cell::groupView(conversation), rows.blob(0)))
                       : std::nullopt;
}

void GroupStore::saveView(qint64 conversation, ByteView view) {
    database().execute("REPLACE INTO group_views VALUES (?, ?)", conversation,
                       vault().seal(cell::groupView(conversation), view));
}

bool GroupStore::hasChange(qint64 conversation, ByteView id) {
    return database().integer("SELECT 1 FROM group_changes WHERE conversation = ? AND tag = ?", conversation,
                              vault().tag("group change", id)) == 1;
}

void GroupStore::addChange(qint64 conversation, ByteView id, ByteView change) {
    database().execute("INSERT INTO group_changes (conversation, tag, sealed) VALUES (?, ?, ?)"
                       " ON CONFLICT DO UPDATE SET sealed = excluded.sealed",
                       conversation, vault().tag("group change", id),
                       vault().seal(cell::groupChange(conversation), change));
}

std::vector<SecretBytes> GroupStore::changes(qint64 conversation) {
    sql::Rows rows = database().query("SELECT sealed FROM group_changes WHERE conversation = ? ORDER BY +id",
                                      conversation);
    std::vector<SecretBytes> found;
    while (rows.next())
        found.push_back(vault().open(cell::groupChange(conversation), rows.blob(0)));
    return found;
}

qint64 GroupStore::parkedCount(PeerId peer) {
    return database().integer("SELECT count(*) FROM parked WHERE peer = ?", peer).value_or(0);
}

qint64 GroupStore::parkedCount(PeerId peer, ByteView group) {
    return database()
        .integer("SELECT count(*) FROM parked WHERE peer = ? AND tag = ?", peer, vault().tag("parked", group))
        .value_or(0);
}

bool GroupStore::hasParked(ByteView group, PeerId peer) {
    return database().integer("SELECT 1 FROM parked WHERE peer = ? AND tag = ?", peer,
                              vault().tag("parked", group)) == 1;
}

void GroupStore::park(ByteView group, const ParkedMessage& message, Day today) {
    database().execute("INSERT INTO parked (tag, peer, device, day, sealed) VALUES (?, ?, ?, ?, ?)",
                       vault().tag("parked", group), message.from.peer, message.from.device, today,
                       vault().seal(cell::parked(message.from), message.json));
}

std::vector<ParkedMessage> GroupStore::readParked(sql::Rows rows) {
    std::vector<ParkedMessage> messages;
    while (rows.next()) {
        const PeerDevice from{rows.integer(0), static_cast<protocol::DeviceId>(rows.integer(1))};
        messages.push_back(
            {from, vault().open(cell::parked(from), rows.blob(2)).view().toByteArray(), rows.integer(3)});
    }
    return messages;
}

std::vector<ParkedMessage> GroupStore::unpark(ByteView group) {
    const Tag tag = vault().tag("parked", group);
    auto messages = readParked(
        database().query("SELECT peer, device, sealed, day FROM parked WHERE tag = ? ORDER BY id", tag));
    database().execute("DELETE FROM parked WHERE tag = ?", tag);
    return messages;
}

std::vector<ParkedMessage> GroupStore::unpark(ByteView group, PeerId peer) {
    const Tag tag = vault().tag("parked", group);
    auto messages = readParked(database().query(
        "SELECT peer, device, sealed, day FROM parked WHERE peer = ? AND tag = ? ORDER BY id", peer, tag));
    database().execute("DELETE FROM parked WHERE peer = ? AND tag = ?", peer, tag);
    return messages;
}

std::vector<ParkedMessage> GroupStore::allParked() {
    return readParked(database().query("SELECT peer, device, sealed, day FROM parked ORDER BY id"));
}

} // namespace sotto::store
