#pragma once

#include "server/routing/node.h"

namespace sotto::server {

/// Expires envelopes, invites and link slots, in steps that share commits with other work.
class Sweeper {
public:
    explicit Sweeper(Node& node) : m_node(node) {}

    void tick(SteadyTime now);

private:
    void step(WallTime now, MailPosition from);

    Node& m_node;
    SteadyTime m_nextSweep{};
    /// Where the next step of the present sweep starts.
    std::optional<MailPosition> m_resumeAt;
    bool m_stepping = false;
};

} // namespace sotto::server
