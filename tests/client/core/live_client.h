#pragma once

#include "client/core/api/client.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "tests/support/cli.h"

#include <QTest>

namespace sotto::test {

/// The client core on someone's profile, in the test's own process, with a clock that the test sets.
class LiveClient : Clock {
public:
    WallTime clockError{};

    explicit LiveClient(const Cli& owner, WallTime error = {}) : clockError(error) {
        m_client = *core::Client::open({m_crypto, *this}, *store::ProfileFolder::lock(owner.profilePath()),
                                       SecretBytes::fromPassphrase(Passphrase));
    }

    core::Client* operator->() const { return m_client.get(); }

    /// Goes online, and waits until all has been taken in and the server has all that was to be sent.
    [[nodiscard]] bool settle() const {
        m_client->connectivity().start();
        const auto idle = [this] {
            return m_client->connectivity().isCaughtUp() && m_client->connectivity().isIdle();
        };
        const auto synced = std::make_shared<bool>(false);
        if (QTest::qWaitFor(idle, PatienceMs))
            m_client->connectivity().sync(
                [synced](const Result<>& result) { *synced = static_cast<bool>(result); });
        return QTest::qWaitFor([&] { return *synced && idle(); }, PatienceMs);
    }

    [[nodiscard]] bool send(const Cli& to, const QString& text) const {
        return static_cast<bool>(m_client->conversations().send(to.name, {text}));
    }

    core::Entry last(const Cli& with) const {
        return m_client->conversations().pageBefore(with.name, std::nullopt, 1)->last();
    }

private:
    WallTime now() const override { return SystemClock().now() + clockError; }

    crypto::Provider m_crypto = *crypto::Provider::create();
    std::unique_ptr<core::Client> m_client;
};

} // namespace sotto::test
