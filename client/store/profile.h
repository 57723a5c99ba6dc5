#pragma once

#include "client/store/keychain_slot.h"
#include "client/store/mending/findings.h"
#include "client/store/profile_file.h"
#include "client/store/tables/amendment_store.h"
#include "client/store/tables/channel_store.h"
#include "client/store/tables/conversation_store.h"
#include "client/store/tables/delivery_store.h"
#include "client/store/tables/group_store.h"
#include "client/store/tables/message_store.h"
#include "client/store/tables/outdated_store.h"
#include "client/store/tables/peer_store.h"
#include "client/store/tables/prekey_store.h"
#include "client/store/tables/reminder_store.h"
#include "client/store/tables/room_store.h"
#include "client/store/tables/search_store.h"
#include "client/store/tables/setting_store.h"
#include "client/store/tables/thread_store.h"
#include "client/store/tables/transfer_store.h"
#include "client/store/transaction.h"

namespace sotto::store {

/// One unlocked profile file. write() and read() give their body a Transaction, which leads to the stores.
///
/// A transaction that meets a damaged row or page has the profile mended, and then runs once more. So its
/// body must leave no trace but its result and what it stores. On a full disk, reading goes on.
class Profile {
public:
    /// The part of mending that needs to understand messages and groups. It runs inside that transaction.
    using Rebuild = std::function<void(Transaction<>, Profile&, Findings&)>;

    /// `path` must not exist.
    static Result<std::unique_ptr<Profile>> create(const crypto::Provider& crypto, const QString& path,
                                                   const SecretBytes& passphrase);
    /// Fails with NoProfile, WrongPassphrase, KeySlotDamaged, NewerFormat, Damaged or a storage error.
    static Result<std::unique_ptr<Profile>> open(const crypto::Provider& crypto, const QString& path,
                                                 const SecretBytes& passphrase, Rebuild rebuild = {});
    /// With a key that a slot of this profile gave. Under another one it fails with Damaged, and changes
    /// nothing.
    static Result<std::unique_ptr<Profile>> open(const crypto::Provider& crypto, const QString& path,
                                                 const ProfileKey& key, Rebuild rebuild = {});

    /// For wrapping in another slot. Fails with WrongPassphrase.
    Result<ProfileKey> revealKey(const SecretBytes& passphrase);
    /// Fails with WrongPassphrase.
    Result<> checkPassphrase(const SecretBytes& passphrase);
    /// Also replaces the profile's key, in one transaction, so that the old passphrase and an old copy of the
    /// file open nothing that is stored from now on. The keychain's slot is voided.
    Result<> changePassphrase(const SecretBytes& current, const SecretBytes& next);

    Result<std::optional<KeychainSlot>> keychainSlot();
    /// Returns the one that was there before.
    Result<std::optional<KeychainSlot>> replaceKeychainSlot(const std::optional<KeychainSlot>& slot);

    template <typename Body>
    auto write(Body&& body) {
        return mending<Attempts::Two>([&] { return tryWrite(body); });
    }

    template <typename Body>
    auto read(Body&& body) {
        return mending<Attempts::Two>([&] { return database().read(inside(body)); });
    }

    // For a body that cannot run twice. After a mending, these fail with RowsDamaged, and the caller starts
    // over.

    template <typename Body>
    auto writeOnce(Body&& body) {
        return mending<Attempts::One>([&] { return tryWrite(body); });
    }

    template <typename Body>
    auto readOnce(Body&& body) {
        return mending<Attempts::One>([&] { return database().read(inside(body)); });
    }

    /// Reads every page and row, and mends what is damaged.
    Result<> examine();
    /// How many damaged rows it has mended since it was opened.
    qint64 damageMet() const { return m_damageMet; }
    /// Called with that number after each mending, which may have undone what was in flight.
    void onMended(std::function<void(qint64)> listener) { m_onMended = std::move(listener); }

    /// Keeps out of sight the messages whose timers have run out by `time`, while they cannot be erased.
    void hideExpired(WallTime time) { m_hiddenUpTo = time; }

    /// Erases old pages from the log.
    Result<> checkpoint() { return database().checkpoint(); }
    /// Spends up to 32 MiB of memory and 64 MiB of disk on writing many rows faster.
    void setBulk(bool isOn) {
        std::ignore = tune(isOn ? u"cache_size = -32768"_s : u"cache_size = -2000"_s);
        std::ignore = tune(isOn ? u"wal_autocheckpoint = 16000"_s : u"wal_autocheckpoint = 1000"_s);
    }
    /// Sets one of SQLite's PRAGMAs for this connection.
    Result<> tune(const QString& pragma) { return database().runAlone("PRAGMA "_L1 + pragma); }

private:
    friend class TransactionBase;

    sql::Database& database() { return m_file->database(); }

    enum class Attempts : std::uint8_t { One, Two };
    /// The directory is the small tables by which all else is found. A fault there could go unnoticed, and
    /// hide a chat or a pinned key.
    enum class Extent : std::uint8_t { Directory, Whole };

    Profile(std::unique_ptr<ProfileFile> file, const crypto::Provider& crypto, const ProfileKey& key);
    static Result<std::unique_ptr<Profile>> start(std::unique_ptr<Profile> profile, Rebuild rebuild);
    Result<> guard(const ProfileKey& key, const SecretBytes& passphrase);

    template <typename Body>
    auto inside(Body& body) {
        return [&] { return body(Transaction<>(*this)); };
    }

    template <Attempts Allowed, typename Attempt>
    std::invoke_result_t<Attempt> mending(const Attempt& attempt) {
        const qint64 before = m_damageMet;
        auto result = attempt();
        if (result || !tryToMend(result.error().code))
            return result;
        if constexpr (Allowed == Attempts::Two)
            return attempt();
        else
            return Error{ErrorCode::RowsDamaged, QString::number(m_damageMet - before)};
    }

    template <typename Body>
    std::invoke_result_t<Body&, Transaction<>> tryWrite(Body& body) {
        if (const auto ready = prepareToWrite(); !ready)
            return ready.error();
        return database().write(inside(body));
    }

    Result<> prepareToWrite();
    Result<> mendIfDamaged(Extent extent);
    /// Whether it found and mended anything that could explain `cause`.
    bool tryToMend(ErrorCode cause);
    Result<> mend();
    /// Inside a transaction. Returns how many were damaged.
    qint64 mendRows(Extent extent);

    const crypto::Provider& m_crypto;
    std::unique_ptr<ProfileFile> m_file;
    Vault m_vault;
    /// The key slot, if the passphrase has opened it.
    QByteArray m_slot;
    Rebuild m_rebuild;
    std::function<void(qint64)> m_onMended;
    qint64 m_damageMet = 0;
    QDeadlineTimer m_nextMending;
    WallTime m_hiddenUpTo{};
};

} // namespace sotto::store
