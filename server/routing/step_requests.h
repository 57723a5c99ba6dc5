#pragma once

#include "server/routing/request.h"

namespace sotto::server {

/// Each device's step and last-seen time. All steps that come between two commits make one job, which rides
/// with other work as acknowledgements do.
class StepRequests {
public:
    explicit StepRequests(Node& node) : m_node(node) {}

    void step(const Request& request, const QJsonObject& fields);
    void devices(const Request& request) const;

    /// For every frame, before it is handled.
    void heardFrom(const SessionPtr& session) {
        if (!m_refused.empty())
            retry();
        refresh(session, LastSeenInterval);
    }

    void closed(const SessionPtr& session);
    void tick() { m_now = m_node.clock.now(); }

private:
    class StepJob;
    using Steps = std::map<SessionPtr, Step>;

    /// Only a device that has sent a step has a last-seen time.
    void refresh(const SessionPtr& session, WallTime interval) {
        if (session->seenAt && std::chrono::abs(m_now - *session->seenAt) >= interval)
            note(session, 0);
    }

    void note(const SessionPtr& session, qint64 number);
    void queue(const SessionPtr& session, const Step& step);
    void retry();

    Node& m_node;
    /// As of the latest tick or step.
    WallTime m_now{};
    /// The job that takes new steps, until the batch with that number starts.
    StepJob* m_open = nullptr;
    qint64 m_openBatch = -1;
    /// What the store failed to take. It must be in the batch of the next acknowledgement.
    Steps m_refused;
};

} // namespace sotto::server
