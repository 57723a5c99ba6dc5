#include "client/store/profile.h"

#include "client/store/passphrase_slot.h"
#include "client/store/schema.h"

#include <QFileInfo>

namespace sotto::store {
namespace {

Result<std::unique_ptr<sql::Database>> openExisting(const QString& path) {
    const QFileInfo file(path);
    if (!file.exists())
        return Error{ErrorCode::NoProfile, file.path()};
    if (file.size() == 0)
        return ErrorCode::Damaged;
    return sql::Database::openSqlite(path, ProfileApplicationId, profileMigrations());
}

Result<ProfileKey> unlock(const crypto::Provider& crypto, sql::Database& database,
                          const SecretBytes& passphrase) {
    const auto slot = database.read([&]() -> Result<QByteArray> {
        sql::Rows rows = database.query("SELECT wrapped FROM key_slots WHERE kind = 'passphrase'");
        requireSound(rows.next());
        return rows.blob(0);
    });
    return slot ? unwrapProfileKey(crypto, *slot, passphrase) : slot.error();
}

Result<> guard(const crypto::Provider& crypto, sql::Database& database, const ProfileKey& key,
               const SecretBytes& passphrase) {
    const auto slot = wrapProfileKey(crypto, key, passphrase);
    if (!slot)
        return slot.error();
    return database.write([&]() -> Result<> {
        database.execute("REPLACE INTO key_slots VALUES ('passphrase', ?)", *slot);
        return {};
    });
}

} // namespace

Profile::Profile(std::unique_ptr<sql::Database> database, const crypto::Provider& crypto,
                 const ProfileKey& key)
    : m_crypto(crypto), m_database(std::move(database)), m_vault(crypto, key) {}

Result<std::unique_ptr<Profile>> Profile::create(const crypto::Provider& crypto, const QString& path,
                                                 const SecretBytes& passphrase) {
    ProfileKey key;
    crypto.random(key.writable());
    auto database = sql::Database::openSqlite(path, ProfileApplicationId, profileMigrations());
    if (!database)
        return database.error();
    if (const auto guarded = guard(crypto, **database, key, passphrase); !guarded)
        return guarded.error();
    return std::unique_ptr<Profile>(new Profile(std::move(*database), crypto, key));
}

Result<std::unique_ptr<Profile>> Profile::open(const crypto::Provider& crypto, const QString& path,
                                               const SecretBytes& passphrase) {
    auto database = openExisting(path);
    if (!database)
        return database.error();

    const auto key = unlock(crypto, **database, passphrase);
    if (!key)
        return key.error();
    return std::unique_ptr<Profile>(new Profile(std::move(*database), crypto, *key));
}

Result<std::unique_ptr<Profile>> Profile::open(const crypto::Provider& crypto, const QString& path,
                                               const ProfileKey& key) {
    auto database = openExisting(path);
    if (!database)
        return database.error();
    return std::unique_ptr<Profile>(new Profile(std::move(*database), crypto, key));
}

Result<ProfileKey> Profile::revealKey(const SecretBytes& passphrase) {
    return unlock(m_crypto, *m_database, passphrase);
}

Result<> Profile::checkPassphrase(const SecretBytes& passphrase) {
    const auto key = revealKey(passphrase);
    return key ? Result<>() : key.error();
}

Result<> Profile::changePassphrase(const SecretBytes& current, const SecretBytes& next) {
    const auto key = revealKey(current);
    if (!key)
        return key.error();
    auto changed = guard(m_crypto, *m_database, *key, next);
    // Until a checkpoint, the old passphrase's slot is still on the disk. A later one makes up for a failure.
    std::ignore = m_database->checkpoint();
    return changed;
}

} // namespace sotto::store
