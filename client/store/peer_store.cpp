#include "client/store/peer_store.h"

namespace sotto::store {
namespace {

Cell peerCell(const Tag& tag) {
    return {"peers.sealed", tag.toByteArray()};
}

} // namespace

Peer PeerStore::read(const sql::Rows& rows) {
    const SecretBytes record = vault().open(peerCell(rows.fixed<Tag>(1)), rows.blob(2));
    Reader reader(record.view());
    Peer peer{rows.integer(0),
              reader.fixed<protocol::AccountId>(),
              reader.text(),
              soundValue(protocol::DeviceList::parse(reader.bytes().toByteArray())),
              static_cast<Standing>(reader.u8()),
              static_cast<Relation>(reader.u8()),
              reader.flag(),
              reader.flag(),
              static_cast<qint64>(reader.u64())};
    requireSound(reader.ok());
    return peer;
}

Peer PeerStore::get(PeerId id) {
    sql::Rows rows = database().query("SELECT id, tag, sealed FROM peers WHERE id = ?", id);
    requireSound(rows.next());
    return read(rows);
}

std::optional<Peer> PeerStore::find(const protocol::AccountId& account) {
    sql::Rows rows =
        database().query("SELECT id, tag, sealed FROM peers WHERE tag = ?", vault().tag("account", account));
    return rows.next() ? std::optional(read(rows)) : std::nullopt;
}

std::optional<Peer> PeerStore::find(const QString& name, Standing standing) {
    sql::Rows rows = database().query("SELECT id, tag, sealed FROM peers WHERE name_tag = ?",
                                      vault().tag("name", name.toUtf8()));
    while (rows.next()) {
        Peer peer = read(rows);
        requireSound(peer.name == name);
        if (peer.standing == standing)
            return peer;
    }
    return std::nullopt;
}

std::optional<Peer> PeerStore::newest(const QString& name) {
    auto candidate = find(name, Standing::Candidate);
    return candidate ? std::move(candidate) : find(name, Standing::Pinned);
}

void PeerStore::save(Peer& peer) {
    Writer writer;
    writer.raw(peer.account).text(peer.name).bytes(peer.devices.encoded);
    writer.u8(static_cast<std::uint8_t>(peer.standing)).u8(static_cast<std::uint8_t>(peer.relation));
    writer.flag(peer.blocked).flag(peer.verified).u64(peer.lamportBase);

    const Tag tag = vault().tag("account", peer.account);
    const QByteArray sealed = vault().seal(peerCell(tag), writer.take());
    if (peer.id != 0) {
        database().execute("UPDATE peers SET sealed = ? WHERE id = ?", sealed, peer.id);
        return;
    }
    peer.id = database().insert("INSERT INTO peers (tag, name_tag, sealed) VALUES (?, ?, ?)", tag,
                                vault().tag("name", peer.name.toUtf8()), sealed);
}

} // namespace sotto::store
