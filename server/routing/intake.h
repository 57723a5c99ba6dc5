#pragma once

#include "server/routing/delivery.h"

namespace sotto::server {

/// Takes envelopes from senders, stores them in order, and answers for each.
class Intake {
public:
    Intake(Node& node, Delivery& delivery) : m_node(node), m_delivery(delivery) {}

    /// Fails with Malformed if the envelope is, or if it names another sender.
    Result<> send(const SessionPtr& session, const protocol::SendFrame& frame);
    void sync(const Request& request);

    /// Sends each session one Stored frame for all its envelopes that have finished.
    void sendAnswers();
    /// The same, except that while many send at once, an answer waits a few commits for other output to go
    /// with. A write to a socket costs more than all else that an envelope does.
    void sendDueAnswers();

private:
    class SendJob;

    void answer(const SessionPtr& session, const protocol::EnvelopeId& envelope, protocol::SendStatus status);
    void sendAnswers(Session& session) const;

    Node& m_node;
    Delivery& m_delivery;
    struct Answered {
        SessionPtr session;
        qint64 batch = 0;
    };
    std::vector<Answered> m_answered;
};

} // namespace sotto::server
