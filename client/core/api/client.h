#pragma once

#include "client/core/model/environment.h"
#include "client/store/profile_folder.h"
#include "client/store/tables/profile_key.h"
#include "client/store/transaction.h"

namespace sotto::core {

class AccountRecovery;
class Backups;
class CallSignals;
class Changes;
class Connectivity;
class Contacts;
class Conversations;
class Devices;
class Directory;
class Editing;
class Files;
class Groups;
class Integrity;
class Keychain;
class Persona;
class Rooms;
class Search;
class SlackImport;
class Session;
class Team;
class Typing;

/// An open profile and the managers that work on it. It has no behaviour of its own. One thread, with an
/// event loop, opens, uses and destroys it; calls may wait for the disk, and never for the network.
class Client {
public:
    using Tx = store::Transaction<>;

    /// Runs Argon2. Fails with NoProfile, WrongPassphrase, KeySlotDamaged, NewerFormat, Damaged or a storage
    /// error. The client is offline until connectivity().start().
    static Result<std::unique_ptr<Client>> open(const Environment& environment,
                                                std::shared_ptr<store::ProfileFolder> folder,
                                                const SecretBytes& passphrase);
    /// The same, with the key from Keychain::unlock() and without Argon2.
    static Result<std::unique_ptr<Client>> open(const Environment& environment,
                                                std::shared_ptr<store::ProfileFolder> folder,
                                                const store::ProfileKey& key);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    QString name() const;

    Changes& changes();
    Connectivity& connectivity();
    Directory& directory();
    Contacts& contacts();
    Conversations& conversations();
    Search& search();
    Editing& editing();
    Groups& groups();
    Rooms& rooms();
    SlackImport& slackImport();
    Team& team();
    Files& files();
    Typing& typing();
    CallSignals& callSignals();
    Persona& persona();
    Devices& devices();
    Backups& backups();
    AccountRecovery& recovery();
    Integrity& integrity();
    Keychain& keychain();
    /// For calls, which share the connection.
    Session& session();

private:
    struct Parts;
    explicit Client(std::unique_ptr<Parts> parts);
    template <typename Credential>
    static Result<std::unique_ptr<Client>> openWith(const Environment& environment,
                                                    std::shared_ptr<store::ProfileFolder> folder,
                                                    const Credential& credential);

    std::unique_ptr<Parts> m_parts;
};

} // namespace sotto::core
