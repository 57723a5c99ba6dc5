#include "client/store/schema.h"

namespace sotto::store {
namespace {

// A `sealed` column is encrypted and bound to its row. A `tag` is a keyed hash. A `day` counts from 1970.
constexpr std::array Version1{
    "CREATE TABLE key_slots (kind TEXT PRIMARY KEY, wrapped BLOB NOT NULL) STRICT",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, sealed BLOB NOT NULL) STRICT",

    "CREATE TABLE prekeys (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL UNIQUE,"
    " kind INTEGER NOT NULL, day INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT",

    "CREATE TABLE peers (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL UNIQUE,"
    " name_tag BLOB NOT NULL, sealed BLOB NOT NULL) STRICT",
    "CREATE INDEX peers_by_name ON peers (name_tag)",

    "CREATE TABLE channels (peer INTEGER NOT NULL, device INTEGER NOT NULL, sealed BLOB NOT NULL,"
    " PRIMARY KEY (peer, device)) STRICT",
    "CREATE TABLE seen_handshakes (tag BLOB PRIMARY KEY) STRICT, WITHOUT ROWID",
    "CREATE TABLE seen_envelopes (tag BLOB PRIMARY KEY, day INTEGER NOT NULL) STRICT, WITHOUT ROWID",

    "CREATE TABLE conversations (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL UNIQUE,"
    " lamport INTEGER NOT NULL, activity INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT",

    // `held` is the peer who must be accepted before the message shows, or 0.
    "CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL UNIQUE,"
    " conversation INTEGER NOT NULL, lamport INTEGER NOT NULL, progress INTEGER NOT NULL,"
    " unread INTEGER NOT NULL, unreported INTEGER NOT NULL, held INTEGER NOT NULL, sealed BLOB NOT NULL) "
    "STRICT",
    "CREATE INDEX messages_in_order ON messages (conversation, lamport) WHERE held = 0",
    "CREATE INDEX messages_unread ON messages (conversation, lamport) WHERE unread = 1",
    "CREATE INDEX messages_unreported ON messages (id) WHERE unreported = 1",
    "CREATE INDEX messages_held ON messages (held) WHERE held != 0",

    // One message on its way to one device. `channel` and `position` name its latest envelope; `day` is when
    // the server first stored one, or 0; `sealed` holds a message that is not a row of `messages`.
    "CREATE TABLE deliveries (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL, message INTEGER NOT "
    "NULL,"
    " peer INTEGER NOT NULL, device INTEGER NOT NULL, stage INTEGER NOT NULL, awaits_receipt INTEGER NOT "
    "NULL,"
    " channel BLOB, position INTEGER, resends INTEGER NOT NULL, day INTEGER NOT NULL, sealed BLOB NOT NULL) "
    "STRICT",
    "CREATE INDEX deliveries_by_tag ON deliveries (tag)",
    "CREATE INDEX deliveries_by_position ON deliveries (channel, position)",
    "CREATE INDEX deliveries_unconfirmed ON deliveries (stage, peer, device) WHERE stage < 3",

    "CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " delivery INTEGER NOT NULL UNIQUE REFERENCES deliveries ON DELETE CASCADE,"
    " peer INTEGER NOT NULL, device INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT",
    "CREATE INDEX outbox_by_device ON outbox (peer, device)",
};

constexpr std::array Migrations{sql::Migration(Version1)};

} // namespace

std::span<const sql::Migration> profileMigrations() {
    return Migrations;
}

} // namespace sotto::store
