#pragma once

#include "client/core/api/client.h"
#include "client/core/model/network.h"

namespace sotto::bench {

/// The client core in this process, on a profile of the stage, with a count of the bytes that pass. Failures
/// throw.
class MeteredClient final : core::Network {
public:
    MeteredClient(const crypto::Provider& crypto, const QString& folder);

    core::Client* operator->() { return m_client.get(); }
    /// Returns the seconds from the login until it has caught up.
    double goOnline();
    /// Runs the event loop until `start`'s callback has been called.
    static void await(const std::function<void(core::Callback<>)>& start);

    /// Inside TLS.
    mutable qint64 sent = 0;
    mutable qint64 received = 0;

private:
    std::unique_ptr<core::Wire> dial(const protocol::ServerAddress& address,
                                     const core::Credentials& credentials) const override;
    void fetchAuthority(QObject& owner, const crypto::Provider& crypto,
                        const protocol::ServerAddress& address, const crypto::Digest& hash,
                        std::chrono::milliseconds timeout, core::Callback<QByteArray> done) const override {
        core::tlsNetwork().fetchAuthority(owner, crypto, address, hash, timeout, std::move(done));
    }
    bool isThreadSafe() const override { return false; }

    SystemClock m_clock;
    std::unique_ptr<core::Client> m_client;
};

} // namespace sotto::bench
