#include "client/store/keychain_slot.h"

#include "client/store/profile_file.h"

namespace sotto::store {
namespace {

crypto::GcmUtils keychainCipher(const crypto::Provider& crypto, const KeychainSecret& secret) {
    crypto::GcmUtils gcm(crypto, crypto::Workload::Bulk);
    gcm.setKey(secret.span());
    return gcm;
}

} // namespace

KeychainSlot KeychainSlot::wrap(const crypto::Provider& crypto, const ProfileKey& key,
                                const KeychainSecret& secret) {
    const auto id = crypto.randomId<Id>();
    return {id, keychainCipher(crypto, secret).encryptAndTag(key.view(), id)};
}

std::optional<ProfileKey> KeychainSlot::unwrap(const crypto::Provider& crypto,
                                               const KeychainSecret& secret) const {
    const auto key = keychainCipher(crypto, secret).decryptAndVerify(wrapped, id);
    if (!key || key->size() != ProfileKey::Size)
        return std::nullopt;
    return Reader(key->view()).secret<ProfileKey>();
}

std::optional<KeychainSlot> KeychainSlot::peek(const QString& path) {
    const auto file = ProfileFile::open(path);
    if (!file)
        return std::nullopt;
    sql::Database& database = (*file)->database();
    const auto slot = database.read([&]() -> Result<std::optional<KeychainSlot>> { return load(database); });
    return slot ? *slot : std::nullopt;
}

std::optional<KeychainSlot> KeychainSlot::load(sql::Database& database) {
    sql::Rows rows = database.query("SELECT wrapped FROM key_slots WHERE kind = 'keychain'");
    if (!rows.next())
        return std::nullopt;
    const QByteArray record = rows.blob(0);
    Reader reader(record);
    return KeychainSlot{reader.fixed<Id>(), reader.rest().toByteArray()};
}

void KeychainSlot::save(sql::Database& database) const {
    database.execute("REPLACE INTO key_slots VALUES ('keychain', ?)", Writer().raw(id).raw(wrapped).take());
}

void KeychainSlot::invalidate(sql::Database& database) {
    if (const auto slot = load(database))
        KeychainSlot{slot->id, {}}.save(database);
}

void KeychainSlot::remove(sql::Database& database) {
    database.execute("DELETE FROM key_slots WHERE kind = 'keychain'");
}

} // namespace sotto::store
