#include "client/store/tables/peer_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {

QByteArray Peer::encode() const {
    Writer writer(devices.encoded.size() + 128);
    writer.raw(account).text(name).bytes(devices.encoded);
    writer.u8(static_cast<std::uint8_t>(standing)).u8(static_cast<std::uint8_t>(relation));
    writer.flag(blocked).flag(verified).flag(gone).u64(revision).u64(lamportBase);
    return writer.text(displayName).u64(cardRevision).u8(static_cast<std::uint8_t>(role)).take();
}

std::optional<Peer> Peer::decode(ByteView record) {
    Reader reader(record);
    Peer peer{0, reader.fixed<protocol::AccountId>(), reader.text()};
    if (const ByteView list = reader.bytes(); !list.isEmpty()) {
        auto devices = protocol::DeviceList::parse(list.toByteArray());
        if (!devices)
            return std::nullopt;
        peer.devices = std::move(*devices);
    }
    peer.standing = static_cast<Standing>(reader.u8());
    peer.relation = static_cast<Relation>(reader.u8());
    peer.blocked = reader.flag();
    peer.verified = reader.flag();
    peer.gone = reader.flag();
    peer.revision = static_cast<qint64>(reader.u64());
    peer.lamportBase = static_cast<qint64>(reader.u64());
    peer.displayName = reader.text();
    peer.cardRevision = static_cast<qint64>(reader.u64());
    // 0.1 stored none.
    peer.role = static_cast<protocol::TeamRole>(reader.remaining() > 0 ? reader.u8() : 0);
    return reader.ok() ? std::optional(std::move(peer)) : std::nullopt;
}

Peer PeerStore::read(const sql::Rows& rows) {
    Peer peer = soundValue(Peer::decode(vault().open(cell::peer(rows.fixed<Tag>(1)), rows.blob(2)).view()));
    peer.id = rows.integer(0);
    return peer;
}

Peer PeerStore::get(PeerId id) {
    sql::Rows rows = database().query("SELECT id, tag, sealed FROM peers WHERE id = ?", id);
    requireSound(rows.next());
    return read(rows);
}

std::optional<Peer> PeerStore::find(const protocol::AccountId& account) {
    sql::Rows rows = database().query("SELECT id, tag, sealed FROM peers WHERE tag = ?",
                                      vault().nameTag("account", account));
    return rows.next() ? std::optional(read(rows)) : std::nullopt;
}

std::optional<Peer> PeerStore::find(const QString& name, Standing standing) {
    sql::Rows rows = database().query("SELECT id, tag, sealed FROM peers WHERE name_tag = ?",
                                      vault().nameTag("name", name.toUtf8()));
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

std::vector<Peer> PeerStore::all(PeerId after) {
    sql::Rows rows = database().query("SELECT id, tag, sealed FROM peers WHERE id > ? ORDER BY id", after);
    std::vector<Peer> peers;
    while (rows.next())
        peers.push_back(read(rows));
    return peers;
}

PeerId PeerStore::lastId() {
    return soundValue(database().integer("SELECT coalesce(max(id), 0) FROM peers"));
}

void PeerWriter::save(Peer& peer) {
    const Tag tag = vault().nameTag("account", peer.account);
    const Tag nameTag = vault().nameTag("name", peer.name.toUtf8());
    const QByteArray sealed = vault().seal(cell::peer(tag), peer.encode());
    if (peer.id != 0)
        database().execute("UPDATE peers SET name_tag = ?, sealed = ? WHERE id = ?", nameTag, sealed,
                           peer.id);
    else
        peer.id = database().insert("INSERT INTO peers (tag, name_tag, sealed) VALUES (?, ?, ?)", tag,
                                    nameTag, sealed);
}

void PeerWriter::rewrite(const Peer& peer) {
    const Tag tag = vault().nameTag("account", peer.account);
    database().execute("UPDATE peers SET tag = ?, name_tag = ?, sealed = ? WHERE id = ?", tag,
                       vault().nameTag("name", peer.name.toUtf8()),
                       vault().seal(cell::peer(tag), peer.encode()), peer.id);
}

qint64 PeerStore::countNamed(const QString& name) {
    return soundValue(database().integer("SELECT count(*) FROM peers WHERE name_tag = ?",
                                         vault().nameTag("name", name.toUtf8())));
}

int PeerStore::renewNameTags() {
    int renewed = 0;
    for (const Peer& peer : all()) {
        const Tag nameTag = vault().nameTag("name", peer.name.toUtf8());
        renewed += database().execute("UPDATE peers SET name_tag = ? WHERE id = ? AND name_tag != ?", nameTag,
                                      peer.id, nameTag);
    }
    return renewed;
}

QByteArray PeerStore::avatar(PeerId id) {
    sql::Rows rows = database().query("SELECT sealed FROM avatars WHERE peer = ?", id);
    return rows.next() ? vault().open(cell::avatar(id), rows.blob(0)).view().toByteArray() : QByteArray();
}

void PeerWriter::setAvatar(PeerId id, ByteView image) {
    database().execute("REPLACE INTO avatars VALUES (?, ?)", id, vault().seal(cell::avatar(id), image));
}

bool PeerStore::noteCardSent(PeerId id, qint64 revision) {
    return database().execute("UPDATE peers SET card_sent = ? WHERE id = ? AND card_sent < ?", revision, id,
                              revision) > 0;
}

} // namespace sotto::store
