#pragma once

#include "client/core/api/types.h"
#include "client/core/model/environment.h"
#include "client/store/profile_folder.h"
#include "client/store/tables/profile_key.h"

#include <QObject>

namespace sotto::core {

struct Context;

/// One sentence for the user about a keychain that could not be turned on.
QString describe(KeychainAnswer answer);

/// Lets the system's keychain open the profile, besides the passphrase. The keychain holds a random secret,
/// under which the profile keeps a second copy of its key. The application's main thread talks to the
/// keychain, without waiting for it, so that thread must run its event loop.
class Keychain : public QObject {
public:
    /// For Client::open(). Null if the passphrase is needed, for whatever reason.
    using Key = std::shared_ptr<const store::ProfileKey>;

    explicit Keychain(const Context& context) : m_context(context) {}

    /// Asks the keychain for the key of a profile, open or not. Any thread may call it. `done` runs once, on
    /// the thread of `receiver`, within `patience`, unless `receiver` has gone. A locked keychain asks the
    /// user first. Returns false, and neither calls `done` nor touches the keychain, if this is turned off.
    static bool unlock(const Environment& environment, const store::ProfileFolder& folder,
                       std::chrono::milliseconds patience, QObject& receiver, std::function<void(Key)> done);

    Result<bool> isOn();
    /// Runs Argon2. Fails with WrongPassphrase or a storage error. Unless the answer is Done, nothing
    /// changes.
    void turnOn(const SecretBytes& passphrase, std::chrono::milliseconds patience,
                Callback<KeychainAnswer> done);
    /// Runs Argon2, and seals the whole profile again. If this is on and the answer is not Done, the
    /// passphrase has changed and this is off.
    void changePassphrase(const SecretBytes& current, const SecretBytes& next,
                          std::chrono::milliseconds patience, Callback<KeychainAnswer> done);
    /// Takes effect at once. Unless the answer is Done, the keychain keeps an entry that opens only copies of
    /// the profile that were made while this was on.
    void turnOff(std::chrono::milliseconds patience, Callback<KeychainAnswer> done);

private:
    const Context& m_context;
    /// Counts the user's decisions, so that a slow keychain cannot undo a later one.
    int m_decisions = 0;
};

} // namespace sotto::core
