#pragma once

#include "client/core/api/client.h"
#include "client/core/model/network.h"
#include "common/protocol/ids.h"
#include "tests/simulation/world/party.h"

namespace sotto::simulation {

/// Someone's device, which runs the real client core.
class Computer final : public Party, core::Network {
public:
    /// Its label is the user's name and a number, which is its device's id unless an enrolment has failed.
    Computer(Scene& scene, Exchange& exchange, const QString& name);

    static SecretBytes passphrase() { return SecretBytes(ByteView("simulated")); }
    QString user() const { return label.chopped(1); }
    protocol::DeviceId id() const { return label.last(1).toUInt(); }
    core::Environment environment() const { return {m_scene.crypto, *this, *this, 4}; }
    /// While it is up.
    core::Client* operator->() const { return m_client.get(); }
    bool isOnline() const;

    /// It has no profile yet, or its user has thrown it away. Nothing more is asked of it.
    bool isGone = false;
    void throwAway();

    /// Called at each start, before the client goes online.
    std::function<void()> started;

    // What it shows, while it is up.
    QList<core::Entry> timeline(const QString& conversation) const;
    QStringList texts(const QString& conversation) const;

    /// Its profile, as a thief has it on a disk of their own.
    std::unique_ptr<store::Profile> copyProfileTo(Disk& copy) const;

private:
    bool boot() override;
    void cutOff() override;
    void halt() override;

    std::unique_ptr<core::Wire> dial(const protocol::ServerAddress& address,
                                     const core::Credentials& credentials) const override;
    void fetchAuthority(QObject& owner, const crypto::Provider& crypto,
                        const protocol::ServerAddress& address, const crypto::Digest& hash, Duration timeout,
                        core::Callback<QByteArray> done) const override;
    bool isThreadSafe() const override { return false; }

    std::unique_ptr<core::Client> m_client;
};

} // namespace sotto::simulation
