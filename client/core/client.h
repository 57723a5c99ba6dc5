#pragma once

#include "client/core/environment.h"
#include "client/store/profile_folder.h"

namespace sotto::core {

class Changes;
class Contacts;
class Conversations;
class Courier;
class Directory;
class Inbox;
class Session;

/// An open profile and the managers that work on it. It has no behaviour of its own. One thread, with an
/// event loop, opens, uses and destroys it; calls may wait for the disk, and never for the network.
class Client {
public:
    /// Runs Argon2. Fails with NoProfile, WrongPassphrase, NewerFormat, Damaged or a storage error.
    /// The client is offline until session().start().
    static Result<std::unique_ptr<Client>> open(const Environment& environment,
                                                std::shared_ptr<store::ProfileFolder> folder,
                                                const SecretBytes& passphrase);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    QString name() const;

    Changes& changes();
    Session& session();
    Directory& directory();
    Contacts& contacts();
    Conversations& conversations();
    Courier& courier();
    Inbox& inbox();

private:
    struct Parts;
    explicit Client(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> m_parts;
};

} // namespace sotto::core
