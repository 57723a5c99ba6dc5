#include "client/store/tables/setting_store.h"

#include "client/store/tables/cells.h"

namespace sotto::store {

SecretBytes SettingStore::get(const QString& name) {
    sql::Rows rows = database().query("SELECT sealed FROM settings WHERE name = ?", name);
    return rows.next() ? vault().open(cell::setting(name), rows.blob(0)) : SecretBytes();
}

void SettingStore::set(const QString& name, ByteView value) {
    database().execute("REPLACE INTO settings VALUES (?, ?)", name, vault().seal(cell::setting(name), value));
}

} // namespace sotto::store
