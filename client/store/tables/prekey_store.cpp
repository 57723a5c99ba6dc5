#include "client/store/tables/prekey_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {

Tag PrekeyStore::tagOf(PrekeyKind kind, ByteView id) const {
    return vault().tag(kind == PrekeyKind::Signed ? ByteView("signed prekey") : ByteView("one-time prekey"),
                       id);
}

std::optional<StoredPrekey> PrekeyStore::readOne(sql::Rows rows) {
    if (!rows.next())
        return std::nullopt;
    return StoredPrekey{vault().open(cell::prekey(rows.fixed<Tag>(0)), rows.blob(1)), rows.integer(2)};
}

void PrekeyStore::add(PrekeyKind kind, ByteView id, ByteView secrets, Day today) {
    const Tag tag = tagOf(kind, id);
    database().execute("INSERT INTO prekeys (tag, kind, day, sealed) VALUES (?, ?, ?, ?)", tag, kind, today,
                       vault().seal(cell::prekey(tag), secrets));
}

std::optional<StoredPrekey> PrekeyStore::find(PrekeyKind kind, ByteView id) {
    return readOne(database().query("SELECT tag, sealed, day FROM prekeys WHERE tag = ?", tagOf(kind, id)));
}

StoredPrekey PrekeyStore::newestSigned() {
    auto prekey = readOne(database().query(
        "SELECT tag, sealed, day FROM prekeys WHERE kind = ? ORDER BY id DESC LIMIT 1", PrekeyKind::Signed));
    return soundValue(std::move(prekey));
}

void PrekeyStore::removeOneTime(ByteView id) {
    database().execute("DELETE FROM prekeys WHERE tag = ?", tagOf(PrekeyKind::OneTime, id));
}

void PrekeyStore::keepNewestOneTime(int count) {
    database().execute("DELETE FROM prekeys WHERE id IN"
                       " (SELECT id FROM prekeys WHERE kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
                       PrekeyKind::OneTime, count);
}

void PrekeyStore::removeSignedReplacedBefore(Day day) {
    database().execute("DELETE FROM prekeys WHERE kind = ? AND id <"
                       " (SELECT max(id) FROM prekeys WHERE kind = ? AND day < ?)",
                       PrekeyKind::Signed, PrekeyKind::Signed, day);
}

} // namespace sotto::store
