#pragma once

#include "client/core/model/types.h"
#include "client/store/keychain_slot.h"

namespace sotto::core {

/// One request to the system's keychain. It runs on the application's main thread and deletes itself, because
/// QtKeychain keeps one queue for the process, bound to a thread, and cannot abandon a job that has started.
class KeychainRequest : public QObject {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Read, Write, Erase };
    /// The secret is what a Read found, or null.
    using Done = std::function<void(KeychainAnswer, const store::KeychainSecret*)>;

    /// `done` runs once on the thread of `receiver`, which is the caller's, unless `receiver` has gone.
    static void start(Kind kind, const store::KeychainSlot::Id& entry, store::KeychainSecret secret,
                      std::chrono::milliseconds patience, QObject& receiver, Done done);

Q_SIGNALS:
    void answered(sotto::core::KeychainAnswer answer, const QByteArray& hexSecret);

private:
    KeychainRequest(Kind kind, const store::KeychainSlot::Id& entry, store::KeychainSecret secret);
    void run(std::chrono::milliseconds patience);

    Kind m_kind;
    store::KeychainSlot::Id m_entry;
    store::KeychainSecret m_secret;
};

} // namespace sotto::core
