#include "client/store/key_slots.h"

#include "client/store/passphrase_slot.h"

namespace sotto::store {
namespace {

/// The first, then the spare. A flipped bit in its name does not hide the first.
QByteArrayList copiesOfSlot(sql::Database& database) {
    QByteArrayList copies;
    for (sql::Rows rows = database.query("SELECT wrapped FROM key_slots WHERE kind != 'keychain' UNION ALL"
                                         " SELECT sealed FROM spares WHERE source = 'key_slots'");
         rows.next();)
        copies.append(rows.blob(0));
    return copies;
}

QByteArray withChecksum(const crypto::Provider& crypto, ByteView wrapped) {
    return Writer().raw(wrapped).raw(crypto.sha256({wrapped})).take();
}

std::optional<QByteArray> firstSoundSlot(const crypto::Provider& crypto, const QByteArrayList& copies) {
    const auto sound = std::ranges::find_if(copies, [&](const QByteArray& copy) {
        return copy == withChecksum(crypto, copy.left(WrappedKeySize));
    });
    return sound == copies.end() ? std::nullopt : std::optional(*sound);
}

Result<Unlocked> unlockUnchecked(const crypto::Provider& crypto, QByteArrayList copies,
                                 const SecretBytes& passphrase) {
    const bool hasNoChecksum = std::ranges::all_of(copies, [&](const QByteArray& copy) {
        return copy.size() == WrappedKeySize && copy == copies.first();
    });
    copies.erase(std::unique(copies.begin(), copies.end()), copies.end());
    for (const QByteArray& copy : copies) {
        QByteArray wrapped = copy.left(WrappedKeySize);
        auto key = unwrapAndCorrect(crypto, wrapped, passphrase);
        if (key)
            return Unlocked{std::move(*key), withChecksum(crypto, wrapped)};
        if (hasNoChecksum || key.is(ErrorCode::CryptoUnavailable))
            return key.error();
    }
    return ErrorCode::KeySlotDamaged;
}

} // namespace

Result<Unlocked> unlockKeySlot(const crypto::Provider& crypto, sql::Database& database,
                               const SecretBytes& passphrase) {
    const auto copies = database.read([&]() -> Result<QByteArrayList> {
        QByteArrayList found = copiesOfSlot(database);
        // With nothing else in it either, it is no profile.
        requireSound(!found.isEmpty() || database.integer("SELECT 1 FROM settings") == 1);
        return found;
    });
    if (!copies)
        return copies.error();
    const auto slot = firstSoundSlot(crypto, *copies);
    if (!slot)
        return unlockUnchecked(crypto, *copies, passphrase);
    auto key = unwrapProfileKey(crypto, slot->left(WrappedKeySize), passphrase);
    if (!key)
        return key.error();
    return Unlocked{std::move(*key), *slot};
}

Result<QByteArray> makeKeySlot(const crypto::Provider& crypto, const ProfileKey& key,
                               const SecretBytes& passphrase) {
    const auto wrapped = wrapProfileKey(crypto, key, passphrase);
    return wrapped ? Result<QByteArray>(withChecksum(crypto, *wrapped)) : wrapped.error();
}

void saveKeySlot(sql::Database& database, ByteView slot) {
    database.execute("DELETE FROM key_slots WHERE kind != 'keychain'");
    database.execute("DELETE FROM spares WHERE source = 'key_slots' OR key = 'passphrase'");
    database.execute("INSERT INTO key_slots VALUES ('passphrase', ?)", slot);
    database.execute("INSERT INTO spares VALUES ('key_slots', 'passphrase', x'', 0, ?)", slot);
}

void mendKeySlot(const crypto::Provider& crypto, sql::Database& database, const QByteArray& proven,
                 Findings& findings) {
    const QByteArrayList copies = copiesOfSlot(database);
    QByteArray slot = firstSoundSlot(crypto, copies).value_or(proven);
    // Only the passphrase can show that a slot deserves a checksum.
    if (slot.isEmpty() && copies.size() == 1)
        slot = copies.first();
    if (slot.isEmpty() || copies == QByteArrayList{slot, slot})
        return;
    if (copies.isEmpty() || copies.count(slot.left(WrappedKeySize)) != copies.size())
        findings.note(u"key_slots"_s);
    saveKeySlot(database, slot);
}

} // namespace sotto::store
