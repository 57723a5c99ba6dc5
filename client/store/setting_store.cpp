#include "client/store/setting_store.h"

namespace sotto::store {
namespace {

Cell settingCell(const QString& name) {
    return {"settings.sealed", name.toUtf8()};
}

} // namespace

SecretBytes SettingStore::get(const QString& name) {
    sql::Rows rows = database().query("SELECT sealed FROM settings WHERE name = ?", name);
    return rows.next() ? vault().open(settingCell(name), rows.blob(0)) : SecretBytes();
}

void SettingStore::set(const QString& name, ByteView value) {
    database().execute("REPLACE INTO settings VALUES (?, ?)", name, vault().seal(settingCell(name), value));
}

} // namespace sotto::store
