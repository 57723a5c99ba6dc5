#include "client/store/tables/channel_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {

std::optional<SecretBytes> ChannelStore::load(const PeerDevice& device) {
    sql::Rows rows = database().query("SELECT sealed FROM channels WHERE peer = ? AND device = ?",
                                      device.peer, device.device);
    return rows.next() ? std::optional(vault().open(cell::channel(device), rows.blob(0))) : std::nullopt;
}

void ChannelStore::save(const PeerDevice& device, ByteView channels) {
    database().execute(
        "INSERT INTO channels VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET sealed = excluded.sealed",
        device.peer, device.device, vault().seal(cell::channel(device), channels));
}

void ChannelStore::remove(const PeerDevice& device) {
    database().execute("DELETE FROM channels WHERE peer = ? AND device = ?", device.peer, device.device);
}

std::vector<PeerDevice> ChannelStore::devices() {
    std::vector<PeerDevice> found;
    for (sql::Rows rows = database().query("SELECT peer, device FROM channels"); rows.next();)
        found.push_back({rows.integer(0), static_cast<protocol::DeviceId>(rows.integer(1))});
    return found;
}

bool ChannelStore::hasHandshake(ByteView channel) {
    return database().integer("SELECT 1 FROM seen_handshakes WHERE tag = ?",
                              vault().tag("handshake", channel)) == 1;
}

void ChannelStore::addHandshake(ByteView channel) {
    database().execute("INSERT INTO seen_handshakes VALUES (?)", vault().tag("handshake", channel));
}

Tag ChannelStore::tagOf(const protocol::EnvelopeHeader& header) const {
    // With the sender in the tag, nobody can use up another's envelope id.
    return vault().tag("envelope", Writer().raw(header.from.account).raw(header.id).take());
}

bool ChannelStore::hasEnvelope(const protocol::EnvelopeHeader& header) {
    return database().integer("SELECT 1 FROM seen_envelopes WHERE tag = ?", tagOf(header)) == 1;
}

void ChannelStore::addEnvelope(const protocol::EnvelopeHeader& header, Day today) {
    database().execute("INSERT INTO seen_envelopes VALUES (?, ?)", tagOf(header), today);
}

void ChannelStore::forgetEnvelopesBefore(Day day) {
    database().execute("DELETE FROM seen_envelopes WHERE day < ?", day);
}

} // namespace sotto::store
