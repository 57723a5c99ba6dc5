#pragma once

#include "common/protocol/ids.h"
#include "server/routing/limits.h"
#include "tests/simulation/world/party.h"

namespace sotto::simulation {

/// The server's real routing and storage, with cables for sockets and timers for threads.
class ServerHost final : public Party {
public:
    ServerHost(Scene& scene, Exchange& exchange);
    ~ServerHost() override;

    /// It holds from the next start on.
    server::Policy policy;
    /// The admin names this user as founder before each start, since a restore may have undone that.
    QString founder;
    /// The next start is that of `restore`, and not of a disk that went back by itself.
    bool isRestoredByCommand = false;

    /// A link for one person. The server is up.
    QString invite(bool isForFounder);
    /// Nothing while the server is down.
    std::optional<protocol::AccountId> accountOf(const QString& user) const;

private:
    class Process;

    bool boot() override;
    void cutOff() override;
    void halt() override;

    std::unique_ptr<Process> m_process;
};

} // namespace sotto::simulation
