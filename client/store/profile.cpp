#include "client/store/profile.h"

#include "client/store/passphrase_slot.h"
#include "client/store/schema.h"

#include <QFileInfo>

namespace sotto::store {

Profile::Profile(std::unique_ptr<sql::Database> database, const crypto::Provider& crypto,
                 const ProfileKey& key)
    : m_database(std::move(database)), m_vault(crypto, key) {}

Result<std::unique_ptr<Profile>> Profile::create(const crypto::Provider& crypto, const QString& path,
                                                 const SecretBytes& passphrase) {
    ProfileKey key;
    crypto.random(key.writable());
    const auto slot = wrapProfileKey(crypto, key, passphrase);
    if (!slot)
        return slot.error();
    auto database = sql::Database::openSqlite(path, ProfileApplicationId, profileMigrations());
    if (!database)
        return database.error();

    std::unique_ptr<Profile> profile(new Profile(std::move(*database), crypto, key));
    const auto saved = profile->write([&]() -> Result<> {
        profile->database().execute("INSERT INTO key_slots VALUES ('passphrase', ?)", *slot);
        return {};
    });
    if (!saved)
        return saved.error();
    return profile;
}

Result<std::unique_ptr<Profile>> Profile::open(const crypto::Provider& crypto, const QString& path,
                                               const SecretBytes& passphrase) {
    const QFileInfo file(path);
    if (!file.exists())
        return Error{ErrorCode::NoProfile, file.path()};
    if (file.size() == 0)
        return ErrorCode::Damaged;
    auto database = sql::Database::openSqlite(path, ProfileApplicationId, profileMigrations());
    if (!database)
        return database.error();

    const auto slot = (*database)->read([&]() -> Result<QByteArray> {
        sql::Rows rows = (*database)->query("SELECT wrapped FROM key_slots WHERE kind = 'passphrase'");
        requireSound(rows.next());
        return rows.blob(0);
    });
    if (!slot)
        return slot.error();
    const auto key = unwrapProfileKey(crypto, *slot, passphrase);
    if (!key)
        return key.error();
    return std::unique_ptr<Profile>(new Profile(std::move(*database), crypto, *key));
}

} // namespace sotto::store
