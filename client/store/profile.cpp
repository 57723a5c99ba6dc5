#include "client/store/profile.h"

#include "client/store/key_slots.h"
#include "client/store/keychain_slot.h"
#include "client/store/mending/row_mender.h"
#include "client/store/mending/spares.h"
#include "client/store/rekeying.h"

namespace sotto::store {
namespace {

using Place = ProfileFile::Place;

/// A failure that mending does not explain must not have each transaction read the whole profile.
constexpr auto FruitlessMendingWait = 60s;

} // namespace

Profile::Profile(std::unique_ptr<ProfileFile> file, const crypto::Provider& crypto, const ProfileKey& key)
    : m_crypto(crypto), m_file(std::move(file)), m_vault(crypto, key) {}

Result<std::unique_ptr<Profile>> Profile::create(const crypto::Provider& crypto, const QString& path,
                                                 const SecretBytes& passphrase) {
    ProfileKey key;
    crypto.random(key.writable());
    auto file = ProfileFile::create(path);
    if (!file)
        return file.error();
    std::unique_ptr<Profile> profile(new Profile(std::move(*file), crypto, key));
    // What fails in a new profile is what is being put into it.
    profile->m_nextMending = QDeadlineTimer::Forever;
    if (const auto guarded = profile->guard(key, passphrase); !guarded)
        return guarded.error();
    return profile;
}

Result<std::unique_ptr<Profile>> Profile::open(const crypto::Provider& crypto, const QString& path,
                                               const SecretBytes& passphrase, Rebuild rebuild) {
    auto file = ProfileFile::open(path);
    if (!file)
        return file.error();
    auto unlocked = unlockKeySlot(crypto, (*file)->database(), passphrase);
    if ((unlocked.is(ErrorCode::Damaged) || unlocked.is(ErrorCode::KeySlotDamaged)) &&
        !(*file)->needsMending()) {
        if (const auto read = (*file)->reread(); !read)
            return read.error();
        unlocked = unlockKeySlot(crypto, (*file)->database(), passphrase);
    }
    if (!unlocked)
        return unlocked.error();
    std::unique_ptr<Profile> profile(new Profile(std::move(*file), crypto, unlocked->key));
    profile->m_slot = unlocked->slot;
    return start(std::move(profile), std::move(rebuild));
}

Result<std::unique_ptr<Profile>> Profile::open(const crypto::Provider& crypto, const QString& path,
                                               const ProfileKey& key, Rebuild rebuild) {
    auto file = ProfileFile::open(path);
    if (!file)
        return file.error();
    return start(std::unique_ptr<Profile>(new Profile(std::move(*file), crypto, key)), std::move(rebuild));
}

Result<std::unique_ptr<Profile>> Profile::start(std::unique_ptr<Profile> profile, Rebuild rebuild) {
    profile->m_rebuild = std::move(rebuild);
    if (const auto checked = profile->mendIfDamaged(Extent::Directory); !checked)
        return checked.error();
    const auto loaded = profile->read([&](Transaction<> /*tx*/) -> Result<> {
        loadIdTagKey(profile->database(), profile->m_vault);
        return {};
    });
    if (!loaded)
        return loaded.error();
    return profile;
}

Result<ProfileKey> Profile::revealKey(const SecretBytes& passphrase) {
    auto unlocked = unlockKeySlot(m_crypto, database(), passphrase);
    if (!unlocked && tryToMend(unlocked.error().code))
        unlocked = unlockKeySlot(m_crypto, database(), passphrase);
    if (!unlocked)
        return unlocked.error();
    return std::move(unlocked->key);
}

Result<> Profile::checkPassphrase(const SecretBytes& passphrase) {
    const auto key = revealKey(passphrase);
    return key ? Result<>() : key.error();
}

Result<> Profile::guard(const ProfileKey& key, const SecretBytes& passphrase) {
    const auto slot = makeKeySlot(m_crypto, key, passphrase);
    if (!slot)
        return slot.error();
    auto saved = write([&](Transaction<> /*tx*/) -> Result<> {
        saveKeySlot(database(), *slot);
        return {};
    });
    if (saved)
        m_slot = *slot;
    return saved;
}

Result<> Profile::changePassphrase(const SecretBytes& current, const SecretBytes& next) {
    if (auto checked = checkPassphrase(current); !checked)
        return checked;
    ProfileKey key;
    m_crypto.random(key.writable());
    const auto slot = makeKeySlot(m_crypto, key, next);
    if (!slot)
        return slot.error();
    if (auto examined = examine(); !examined)
        return examined;

    auto changed = write([&](Transaction<> /*tx*/) -> Result<> {
        Vault renewed(m_crypto, key);
        rekey(database(), m_vault, renewed);
        saveKeySlot(database(), *slot);
        KeychainSlot::invalidate(database());
        return {};
    });
    if (!changed)
        return changed;
    m_vault.replaceKey(key);
    m_slot = *slot;
    // Until a checkpoint, the old pages are still on the disk. A later one makes up for a failure.
    std::ignore = database().checkpoint();
    return {};
}

Result<> Profile::examine() {
    return mendIfDamaged(Extent::Whole);
}

Result<> Profile::prepareToWrite() {
    if (m_file->place() == Place::Original)
        return {};
    if (m_file->place() == Place::Memory) {
        Result<> left = m_file->mayHaveRoom() ? m_file->leaveMemory() : ErrorCode::DiskFull;
        if (!left)
            return left;
    }
    // What was mended in the copy is still damaged on the disk.
    if (auto checked = mendIfDamaged(m_damageMet > 0 ? Extent::Whole : Extent::Directory); !checked)
        return checked;
    return m_file->place() == Place::Original ? Result<>() : ErrorCode::DiskFull;
}

/// A first look changes nothing that is damaged: only what a second reading confirms is mended.
Result<> Profile::mendIfDamaged(Extent extent) {
    const QStringList directory{u"key_slots"_s,     u"settings"_s,    u"spares"_s,  u"peers"_s,
                                u"conversations"_s, u"group_views"_s, u"channels"_s};
    Result<> looked = m_file->checkPages(extent == Extent::Whole ? QStringList() : directory);
    if (looked && m_file->needsMending())
        looked = ErrorCode::Damaged;
    if (looked)
        looked = database().write([&] { return mendRows(extent) == 0 ? Result<>() : ErrorCode::Damaged; });
    // Spares that there is no room for are made another time.
    if (looked.is(ErrorCode::DiskFull) && extent == Extent::Directory)
        return {};
    return looked.is(ErrorCode::Damaged) || looked.is(ErrorCode::DiskFull) ? mend() : looked;
}

bool Profile::tryToMend(ErrorCode cause) {
    const bool isDamage = cause == ErrorCode::Damaged || cause == ErrorCode::KeySlotDamaged;
    if ((!isDamage && cause != ErrorCode::Storage) || !m_nextMending.hasExpired())
        return false;
    const qint64 before = m_damageMet;
    // A wrong entry in an index can also show as a constraint that fails.
    const bool helped =
        (isDamage || m_file->checkPages().is(ErrorCode::Damaged)) && mend() && m_damageMet > before;
    if (!helped)
        m_nextMending.setRemainingTime(FruitlessMendingWait);
    return helped;
}

Result<> Profile::mend() {
    const auto mendAll = [this] {
        return database().write([this]() -> Result<qint64> {
            requireSound(Spares(database(), m_vault).anyOpens());
            return mendRows(Extent::Whole);
        });
    };
    if (auto read = m_file->reread(); !read)
        return read;
    Result<qint64> found = mendAll();
    if (found.is(ErrorCode::DiskFull)) {
        if (auto moved = m_file->moveToMemory(); !moved)
            return moved;
        found = mendAll();
    }
    if (!found)
        return found.error();
    m_file->noteMended();
    if (m_file->place() == Place::Draft) {
        if (auto kept = m_file->keepDraft(); !kept)
            return kept;
    }
    if (*found == 0)
        return {};
    std::ignore = database().checkpoint();
    m_damageMet += *found;
    if (m_onMended)
        m_onMended(*found);
    return {};
}

qint64 Profile::mendRows(Extent extent) {
    const Transaction<DamageStore, SearchStore, SettingStore> tx(*this);
    Findings findings(tx.damage());
    RowMender rows(tx.settings(), findings);
    mendKeySlot(m_crypto, database(), m_slot, findings);
    Spares(database(), m_vault).mend(findings, extent == Extent::Whole);
    loadIdTagKey(database(), m_vault);
    rows.mendNameTags();
    if (extent == Extent::Whole) {
        rows.mendMessages();
        rows.mendAmendments();
        rows.mendOtherRows();
        rows.mendDeliveries();
        if (findings.count() == 0 && m_file->needsMending())
            findings.note(u"pages"_s);
        if (m_rebuild)
            m_rebuild(tx, *this, findings);
        if (findings.count() > 0)
            tx.search().clear();
    }
    rows.mendCounters();
    return findings.count();
}

Result<std::optional<KeychainSlot>> Profile::keychainSlot() {
    return read([this](Transaction<> /*tx*/) -> Result<std::optional<KeychainSlot>> {
        return KeychainSlot::load(database());
    });
}

Result<std::optional<KeychainSlot>> Profile::replaceKeychainSlot(const std::optional<KeychainSlot>& slot) {
    auto earlier = write([&](Transaction<> /*tx*/) -> Result<std::optional<KeychainSlot>> {
        auto found = KeychainSlot::load(database());
        if (slot)
            slot->save(database());
        else
            KeychainSlot::remove(database());
        return found;
    });
    // Until a checkpoint, the earlier slot is still on the disk. Housekeeping makes up for a failure.
    std::ignore = checkpoint();
    return earlier;
}

} // namespace sotto::store
