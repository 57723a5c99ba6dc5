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
    " name_tag BLOB NOT NULL, card_sent INTEGER NOT NULL DEFAULT 0, sealed BLOB NOT NULL) STRICT",
    "CREATE INDEX peers_by_name ON peers (name_tag)",
    "CREATE TABLE avatars (peer INTEGER PRIMARY KEY, sealed BLOB NOT NULL) STRICT",

    "CREATE TABLE channels (peer INTEGER NOT NULL, device INTEGER NOT NULL, sealed BLOB NOT NULL,"
    " PRIMARY KEY (peer, device)) STRICT",
    "CREATE TABLE seen_handshakes (tag BLOB PRIMARY KEY) STRICT, WITHOUT ROWID",
    "CREATE TABLE seen_envelopes (tag BLOB PRIMARY KEY, day INTEGER NOT NULL) STRICT, WITHOUT ROWID",

    "CREATE TABLE conversations (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL UNIQUE,"
    " lamport INTEGER NOT NULL, activity INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT",

    "CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL UNIQUE, id_tag BLOB NOT "
    "NULL,"
    " conversation INTEGER NOT NULL, lamport INTEGER NOT NULL, progress INTEGER NOT NULL,"
    " unread INTEGER NOT NULL, unreported INTEGER NOT NULL, amended INTEGER NOT NULL, held INTEGER NOT NULL,"
    " lifetime INTEGER NOT NULL, expires_at INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT",
    "CREATE INDEX messages_by_id ON messages (id_tag)",
    "CREATE INDEX messages_in_order ON messages (conversation, lamport) WHERE held = 0",
    "CREATE INDEX messages_unread ON messages (conversation, lamport) WHERE unread = 1",
    "CREATE INDEX messages_unreported ON messages (id) WHERE unreported = 1",
    "CREATE INDEX messages_held ON messages (held) WHERE held != 0",
    "CREATE INDEX messages_expiring ON messages (expires_at) WHERE expires_at != 0",
    "CREATE TABLE tombstones (tag BLOB PRIMARY KEY, day INTEGER NOT NULL) STRICT, WITHOUT ROWID",

    "CREATE TABLE amendments (id INTEGER PRIMARY KEY AUTOINCREMENT, target BLOB NOT NULL, slot BLOB NOT NULL,"
    " conversation INTEGER NOT NULL, unreported INTEGER NOT NULL, day INTEGER NOT NULL, sealed BLOB NOT NULL,"
    " UNIQUE (target, slot)) STRICT",
    "CREATE INDEX amendments_unreported ON amendments (id) WHERE unreported = 1",

    "CREATE TABLE group_views (conversation INTEGER PRIMARY KEY, sealed BLOB NOT NULL) STRICT",
    "CREATE TABLE group_changes (id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL,"
    " tag BLOB NOT NULL, sealed BLOB NOT NULL, UNIQUE (conversation, tag)) STRICT",
    "CREATE TABLE parked (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL, peer INTEGER NOT NULL,"
    " device INTEGER NOT NULL, day INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT",
    "CREATE INDEX parked_by_peer ON parked (peer)",

    "CREATE TABLE transfers (id INTEGER PRIMARY KEY AUTOINCREMENT, sealed BLOB NOT NULL) STRICT",
    "CREATE TABLE file_deletions (file BLOB PRIMARY KEY) STRICT, WITHOUT ROWID",

    // One message on its way to one device. `channel` and `position` name its latest envelope, and `day` is
    // when the server first stored one, or 0.
    "CREATE TABLE deliveries (id INTEGER PRIMARY KEY AUTOINCREMENT, tag BLOB NOT NULL, subject BLOB,"
    " conversation INTEGER NOT NULL, peer INTEGER NOT NULL, device INTEGER NOT NULL, stage INTEGER NOT NULL,"
    " channel BLOB, position INTEGER, resends INTEGER NOT NULL, day INTEGER NOT NULL, sealed BLOB NOT NULL) "
    "STRICT",
    "CREATE INDEX deliveries_by_tag ON deliveries (tag, peer)",
    "CREATE INDEX deliveries_unstored ON deliveries (tag) WHERE day = 0",
    "CREATE INDEX deliveries_by_subject ON deliveries (subject) WHERE subject IS NOT NULL",
    "CREATE INDEX deliveries_by_position ON deliveries (channel, position)",
    "CREATE INDEX deliveries_unconfirmed ON deliveries (stage, peer, device) WHERE stage < 3",

    "CREATE TABLE outbox (id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " delivery INTEGER NOT NULL UNIQUE REFERENCES deliveries ON DELETE CASCADE,"
    " peer INTEGER NOT NULL, device INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT",
    "CREATE INDEX outbox_by_device ON outbox (peer, device)",
};

constexpr std::array Version2{
    // The id that a delivery's latest envelope had in the outbox, which gives the order of sending.
    "ALTER TABLE deliveries ADD COLUMN envelope INTEGER NOT NULL DEFAULT 0",
    // A device that owes a receipt: since when, and how many milliseconds later it is reminded.
    "CREATE TABLE reminders (peer INTEGER NOT NULL, device INTEGER NOT NULL, since INTEGER NOT NULL,"
    " wait INTEGER NOT NULL, PRIMARY KEY (peer, device)) STRICT, WITHOUT ROWID",
    // A conversation whose present state this device has yet to learn, and its lamport when that began.
    "CREATE TABLE outdated (conversation INTEGER PRIMARY KEY, lamport INTEGER NOT NULL) STRICT",
    "CREATE INDEX deliveries_set_aside ON deliveries (stage, device) WHERE stage > 3",
    "CREATE INDEX deliveries_by_conversation ON deliveries (conversation, peer)",

    // A second copy, on other pages, of the rows that the rest of a profile depends on.
    "CREATE TABLE spares (source TEXT NOT NULL, key ANY NOT NULL, tag BLOB NOT NULL,"
    " conversation INTEGER NOT NULL, sealed BLOB NOT NULL, UNIQUE (source, key)) STRICT",
    // One row or page that was found damaged, the message that is the poorer for it, and what did not open.
    "CREATE TABLE damage (id INTEGER PRIMARY KEY, source TEXT NOT NULL,"
    " message INTEGER REFERENCES messages ON DELETE CASCADE, reported INTEGER NOT NULL,"
    " bytes BLOB NOT NULL) STRICT",

    // The file of one message. It outlasts that row until its copy has been removed.
    "CREATE TABLE attachments (message INTEGER PRIMARY KEY, tag BLOB NOT NULL, sealed BLOB NOT NULL) STRICT",
    "CREATE INDEX attachments_by_file ON attachments (tag)",
    // `answered` is the day on which the server did, or 0.
    "CREATE TABLE file_chores (id INTEGER PRIMARY KEY AUTOINCREMENT, kind INTEGER NOT NULL,"
    " answered INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT",

    // `thread` is a keyed hash of the message that this one stands under, or 0. See store::Aside.
    "ALTER TABLE messages ADD COLUMN thread INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE messages ADD COLUMN aside INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE messages ADD COLUMN mention INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE messages ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0",
    "CREATE INDEX messages_in_threads ON messages (thread, lamport) WHERE thread != 0",
    "CREATE INDEX messages_unread_aside ON messages (conversation) WHERE unread = 1 AND aside = 1",
    "CREATE INDEX messages_mentioning ON messages (id) WHERE mention = 1",
    "CREATE INDEX messages_unread_mentioning ON messages (conversation) WHERE unread = 1 AND mention = 1",
    "CREATE INDEX messages_pinned ON messages (conversation, lamport) WHERE pinned = 1",
    // See store::RoomRecord. `body` is sealed under its room's key.
    "CREATE TABLE room_records (id INTEGER PRIMARY KEY, tag BLOB NOT NULL UNIQUE, conversation INTEGER NOT "
    "NULL,"
    " kind INTEGER NOT NULL, place INTEGER NOT NULL, subject BLOB NOT NULL, lacks BLOB NOT NULL, day INTEGER "
    "NOT NULL,"
    " sealed BLOB NOT NULL, body BLOB NOT NULL) STRICT",
    "CREATE INDEX room_records_in_order ON room_records (conversation, kind, place)",
    "CREATE INDEX room_records_by_subject ON room_records (subject) WHERE subject != x''",
    "CREATE INDEX room_records_locked ON room_records (lacks) WHERE lacks != x''",

    // See store::SearchStore.
    "CREATE TABLE search_blocks (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL) STRICT",

    // Nothing more is sent under suite 1. All that is unconfirmed is sealed anew.
    "DELETE FROM outbox",
    "UPDATE deliveries SET stage = 0, channel = NULL, position = NULL WHERE stage IN (1, 2)",

};

constexpr std::array Migrations{sql::Migration(Version1), sql::Migration(Version2)};

} // namespace

std::span<const sql::Migration> profileMigrations() {
    return Migrations;
}

} // namespace sotto::store
