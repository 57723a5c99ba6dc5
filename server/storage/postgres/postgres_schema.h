#pragma once

// Each migration has its twin in sqlite_store.cpp.

#include "common/sql/database.h"

namespace sotto::server {

inline constexpr std::array FirstPostgresSchema{
    "CREATE TABLE settings (name text PRIMARY KEY, value bytea NOT NULL)",
    "CREATE TABLE runs (run bigint PRIMARY KEY, last_commit bigint NOT NULL) WITH (fillfactor = 20)",
    "CREATE TABLE invites (id bigserial PRIMARY KEY, token_hash bytea NOT NULL UNIQUE,"
    " uses_left bigint NOT NULL, expires_at bigint NOT NULL)",
    "CREATE TABLE accounts (id bigserial PRIMARY KEY, account bytea NOT NULL UNIQUE, name text NOT NULL "
    "UNIQUE,"
    " list_number bigint NOT NULL, device_list bytea NOT NULL,"
    " changed_in xid8 NOT NULL DEFAULT pg_current_xact_id())",
    "CREATE TABLE devices (mailbox bigserial PRIMARY KEY, account bigint NOT NULL REFERENCES accounts,"
    " device bigint NOT NULL, key_hash bytea NOT NULL UNIQUE, UNIQUE (account, device))",
    "CREATE TABLE removed_accounts (account bytea PRIMARY KEY,"
    " changed_in xid8 NOT NULL DEFAULT pg_current_xact_id())",
    "CREATE TABLE removed_keys (key_hash bytea PRIMARY KEY)",
    "CREATE TABLE signed_prekeys (mailbox bigint NOT NULL REFERENCES devices ON DELETE CASCADE,"
    " suite integer NOT NULL, hash bytea NOT NULL, record bytea NOT NULL, PRIMARY KEY (mailbox, suite))",
    "CREATE TABLE one_time_prekeys (id bigserial PRIMARY KEY,"
    " mailbox bigint NOT NULL REFERENCES devices ON DELETE CASCADE, suite integer NOT NULL,"
    " prekey bytea NOT NULL)",
    "CREATE INDEX one_time_prekeys_by_owner ON one_time_prekeys (mailbox, suite, id)",
    "CREATE TABLE link_slots (id bytea PRIMARY KEY,"
    " account bigint NOT NULL UNIQUE REFERENCES accounts ON DELETE CASCADE, expires_at bigint NOT NULL)",
    "CREATE TABLE link_notes (slot bytea NOT NULL REFERENCES link_slots ON DELETE CASCADE,"
    " step integer NOT NULL, note bytea NOT NULL, PRIMARY KEY (slot, step))",

    // Most envelopes live for a moment, so these two are vacuumed early. Giving pages back would lock them.
    "CREATE TABLE envelopes (id bigserial, mailbox bigint NOT NULL, sender bigint NOT NULL,"
    " stored_at bigint NOT NULL, changed_in xid8 NOT NULL DEFAULT pg_current_xact_id(),"
    " envelope bytea NOT NULL, PRIMARY KEY (mailbox, id))"
    " WITH (autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false)",
    // The bytes that a sender has waiting in one mailbox, and under mailbox 0 in all of them. Under -1 is its
    // lock.
    "CREATE TABLE shares (sender bigint NOT NULL, mailbox bigint NOT NULL, bytes bigint NOT NULL,"
    " PRIMARY KEY (sender, mailbox))"
    " WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false)",

    "CREATE TABLE files (id bytea PRIMARY KEY, owner bigint NOT NULL, size bigint NOT NULL,"
    " chunks bigint NOT NULL, complete integer NOT NULL, touched_at bigint NOT NULL)",
    "CREATE INDEX files_by_owner ON files (owner, size)",
    "CREATE TABLE chunks (file bytea NOT NULL REFERENCES files ON DELETE CASCADE, number bigint NOT NULL,"
    " sealed bytea NOT NULL, PRIMARY KEY (file, number))",
    // Ciphertext does not compress.
    "ALTER TABLE chunks ALTER sealed SET STORAGE EXTERNAL",
    "ALTER TABLE envelopes ALTER envelope SET STORAGE EXTERNAL",

    "CREATE TABLE nodes (id bigint PRIMARY KEY, seen_at timestamptz NOT NULL) WITH (fillfactor = 20)",
    // A device that listens nowhere keeps its row, with node 0, so that its leaving is news too.
    "CREATE TABLE listeners (mailbox bigint PRIMARY KEY, node bigint NOT NULL,"
    " changed_in xid8 NOT NULL DEFAULT pg_current_xact_id())",
    "CREATE INDEX listeners_by_node ON listeners (node) WHERE node <> 0",

    // A row names the transaction that last changed it, by which NewsTable finds what a node has not seen.
    "CREATE FUNCTION note_change() RETURNS trigger LANGUAGE plpgsql"
    " AS 'BEGIN NEW.changed_in = pg_current_xact_id(); RETURN NEW; END'",
    "CREATE TRIGGER note_change BEFORE UPDATE ON accounts FOR EACH ROW EXECUTE FUNCTION note_change()",
    "CREATE TRIGGER note_change BEFORE UPDATE ON listeners FOR EACH ROW EXECUTE FUNCTION note_change()",
    "CREATE INDEX accounts_by_change ON accounts (changed_in)",
    "CREATE INDEX removed_accounts_by_change ON removed_accounts (changed_in)",
    "CREATE INDEX listeners_by_change ON listeners (changed_in)",
    "CREATE INDEX envelopes_by_change ON envelopes (changed_in)",
    // Rows that came through pg_dump may name transactions that this server has yet to reach.
    "CREATE FUNCTION is_news(changed_in xid8, seen pg_snapshot) RETURNS boolean LANGUAGE sql STABLE"
    " AS 'SELECT changed_in >= pg_snapshot_xmin(seen) AND NOT pg_visible_in_snapshot(changed_in, seen)"
    " AND changed_in < pg_snapshot_xmax(pg_current_snapshot())'",
};

inline constexpr std::array SecondPostgresSchema{
    // No reference to devices, whose deletion would then lock a row here out of turn.
    "CREATE TABLE steps (mailbox bigint PRIMARY KEY, number bytea NOT NULL, seen_at bytea NOT NULL)"
    " WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, vacuum_truncate = false)",
    "INSERT INTO steps SELECT mailbox, int8send(0), int8send(0) FROM devices",
    "CREATE TABLE former_lists (account bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,"
    " device bigint NOT NULL, list_number bigint NOT NULL, device_list bytea NOT NULL,"
    " PRIMARY KEY (account, device))",
    "CREATE TABLE removed_lists (account bytea NOT NULL, device bigint NOT NULL, sender bigint NOT NULL,"
    " device_list bytea NOT NULL, PRIMARY KEY (account, device))",
    "ALTER TABLE files ADD COLUMN held integer NOT NULL DEFAULT 0",
    "CREATE TABLE file_readers (file bytea NOT NULL REFERENCES files ON DELETE CASCADE,"
    " account bytea NOT NULL, released integer NOT NULL, PRIMARY KEY (file, account))",
    "CREATE TABLE slots (id bytea PRIMARY KEY, value bytea NOT NULL, filler bytea NOT NULL)",
    "CREATE INDEX slots_by_filler ON slots (filler)",
    "CREATE TABLE team_records (place bigint PRIMARY KEY, id bytea NOT NULL UNIQUE, digest bytea NOT NULL, "
    "record bytea NOT NULL)",
    "CREATE TABLE team_roles (account bytea PRIMARY KEY, role bigint NOT NULL, name text NOT NULL, nominee "
    "bytea NOT NULL, due bigint NOT NULL)",
    "CREATE INDEX team_roles_by_role ON team_roles (role)",
    "CREATE INDEX team_roles_by_name ON team_roles (name)",
    "CREATE TABLE team_invites (id bytea PRIMARY KEY, inviter bytea NOT NULL, name text NOT NULL,"
    " expires_at bigint NOT NULL, state bigint NOT NULL)",
    "CREATE TABLE log_nodes (id bigint PRIMARY KEY, hash bytea NOT NULL)",
    "CREATE TABLE log_labels (bucket bigint NOT NULL, label bytea NOT NULL, leaf bytea NOT NULL, PRIMARY KEY "
    "(bucket, label))",
    "CREATE TABLE log_branches (id bigint PRIMARY KEY, hashes bytea NOT NULL)",
    "CREATE TABLE log_salts (account bytea PRIMARY KEY, salt bytea NOT NULL)",
    "CREATE TABLE recoveries (account bytea PRIMARY KEY, recovery_key bytea NOT NULL, device_list bytea NOT "
    "NULL, sealed_identity bytea NOT NULL, contested_at bigint NOT NULL, used bigint NOT NULL)",
    "CREATE INDEX recoveries_by_key ON recoveries (recovery_key)",
    "CREATE TABLE backups (account bytea NOT NULL, number bigint NOT NULL, made_at bigint NOT NULL, "
    "dropped_at bigint NOT NULL, root bytea NOT NULL, PRIMARY KEY (account, number))",
    "CREATE INDEX backups_dropped ON backups (dropped_at) WHERE dropped_at > 0",
    "CREATE TABLE backup_parts (account bytea NOT NULL, id bytea NOT NULL, dropped_at bigint NOT NULL, "
    "charge bigint NOT NULL, sealed bytea NOT NULL, PRIMARY KEY (account, id))",
    "CREATE INDEX backup_parts_dropped ON backup_parts (dropped_at) WHERE dropped_at > 0",
    "CREATE INDEX backup_parts_uncommitted ON backup_parts (account) WHERE dropped_at < 0",
    "CREATE TABLE rooms (id bytea NOT NULL PRIMARY KEY, owner bytea NOT NULL, flags bigint NOT NULL, "
    "last_place bigint NOT NULL, last_change bigint NOT NULL, lamport bigint NOT NULL, stored_at bigint NOT "
    "NULL)",
    "CREATE TABLE room_members (room bytea NOT NULL, account bytea NOT NULL, role bigint NOT NULL, since "
    "bigint NOT NULL, until bigint NOT NULL, PRIMARY KEY (room, account))",
    "CREATE INDEX room_members_by_account ON room_members (account, room)",
    "CREATE TABLE room_entries (room bytea NOT NULL, place bigint NOT NULL, id bytea NOT NULL UNIQUE, kind "
    "bigint NOT NULL, author bytea NOT NULL, signer bytea NOT NULL, subject bytea NOT NULL, stored_at bigint "
    "NOT NULL, expires_at bigint NOT NULL, header bytea NOT NULL, signature bytea NOT NULL, body bytea NOT "
    "NULL, PRIMARY KEY (room, place))",
    "CREATE INDEX room_changes ON room_entries (room, place) WHERE kind >= 16",
    "CREATE INDEX room_entries_by_subject ON room_entries (subject, kind, room)",
    "CREATE INDEX room_entries_expiring ON room_entries (expires_at) WHERE expires_at > 0",
    "CREATE TABLE room_signers (hash bytea NOT NULL PRIMARY KEY, name TEXT NOT NULL, device_list bytea NOT "
    "NULL)",
    "CREATE TABLE room_usage (account bytea NOT NULL PRIMARY KEY, bytes bigint NOT NULL)",
    // For files in S3.
    "CREATE TABLE bucket_folder (id bytea PRIMARY KEY)",
    "CREATE TABLE parts (id bytea PRIMARY KEY, file bytea NOT NULL, first bigint NOT NULL, past bigint NOT "
    "NULL,"
    " adopted boolean NOT NULL DEFAULT false, condemned boolean NOT NULL DEFAULT false,"
    " announced_at timestamptz NOT NULL DEFAULT now())",
    "CREATE INDEX parts_by_file ON parts (file, past)",
    "CREATE INDEX parts_unsettled ON parts (id) WHERE condemned OR NOT adopted",
    // They are of suite 1.
    "DELETE FROM one_time_prekeys",
    "DELETE FROM signed_prekeys",
};

inline constexpr std::array<sql::Migration, 2> PostgresMigrations{FirstPostgresSchema, SecondPostgresSchema};

} // namespace sotto::server
