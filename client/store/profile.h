#pragma once

#include "client/store/amendment_store.h"
#include "client/store/channel_store.h"
#include "client/store/conversation_store.h"
#include "client/store/delivery_store.h"
#include "client/store/group_store.h"
#include "client/store/message_store.h"
#include "client/store/peer_store.h"
#include "client/store/prekey_store.h"
#include "client/store/setting_store.h"
#include "client/store/transfer_store.h"

namespace sotto::store {

/// One unlocked profile file. Use its stores inside write() or read().
class Profile {
public:
    /// `path` must not exist.
    static Result<std::unique_ptr<Profile>> create(const crypto::Provider& crypto, const QString& path,
                                                   const SecretBytes& passphrase);
    /// Fails with NoProfile, WrongPassphrase, NewerFormat, Damaged or a storage error.
    static Result<std::unique_ptr<Profile>> open(const crypto::Provider& crypto, const QString& path,
                                                 const SecretBytes& passphrase);
    /// With a key that a slot of this profile gave. Under another one, every value reads as Damaged.
    static Result<std::unique_ptr<Profile>> open(const crypto::Provider& crypto, const QString& path,
                                                 const ProfileKey& key);

    /// For wrapping in another slot. Fails with WrongPassphrase.
    Result<ProfileKey> revealKey(const SecretBytes& passphrase);
    /// Fails with WrongPassphrase.
    Result<> checkPassphrase(const SecretBytes& passphrase);
    /// Wraps the profile's key anew, so no other row is rewritten.
    Result<> changePassphrase(const SecretBytes& current, const SecretBytes& next);

    template <typename Body>
    auto write(Body&& body) {
        return m_database->write(std::forward<Body>(body));
    }

    template <typename Body>
    auto read(Body&& body) {
        return m_database->read(std::forward<Body>(body));
    }

    sql::Database& database() { return *m_database; }

    SettingStore settings() { return {*m_database, m_vault}; }
    PrekeyStore prekeys() { return {*m_database, m_vault}; }
    PeerStore peers() { return {*m_database, m_vault}; }
    ChannelStore channels() { return {*m_database, m_vault}; }
    ConversationStore conversations() { return {*m_database, m_vault}; }
    MessageStore messages() { return {*m_database, m_vault}; }
    AmendmentStore amendments() { return {*m_database, m_vault}; }
    GroupStore groups() { return {*m_database, m_vault}; }
    TransferStore transfers() { return {*m_database, m_vault}; }
    DeliveryStore deliveries() { return {*m_database, m_vault}; }

private:
    Profile(std::unique_ptr<sql::Database> database, const crypto::Provider& crypto, const ProfileKey& key);

    const crypto::Provider& m_crypto;
    std::unique_ptr<sql::Database> m_database;
    Vault m_vault;
};

} // namespace sotto::store
