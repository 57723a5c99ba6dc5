#pragma once

#include "client/core/inbound/envelope_opener.h"
#include "client/core/inbound/removed_senders.h"
#include "client/core/outbound/key_lookup.h"

#include <deque>

namespace sotto::core {

/// Reads this device's mailbox in order, and acknowledges each envelope only after the transaction that took
/// it in has committed.
class Inbox : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<>;

    Inbox(const Context& context, Session& session, KeyLookup& keys, RemovedSenders& removed,
          Changes& changes, const EnvelopeOpener::Managers& managers);

    /// All that was waiting on the server when this connection began has been taken in.
    bool isCaughtUp() const { return m_caughtUp; }

Q_SIGNALS:
    void caughtUp();

private:
    struct Arrival {
        std::uint64_t handle = 0;
        QByteArray envelope;
        /// The server has been asked about its sender.
        bool lookedUp = false;
    };

    void listen();
    void reset();
    void handleDeliver(const protocol::Frame& frame);
    void takeIn();
    void lookUpSender();
    void endLookUp(const Result<>& outcome);
    void giveUp(const Error& cause);

    const Context& m_context;
    Session& m_session;
    KeyLookup& m_keys;
    RemovedSenders& m_removed;
    Changes& m_changes;
    EnvelopeOpener::Managers m_managers;

    QTimer m_timer;
    std::deque<Arrival> m_arrivals;
    /// How many of them were waiting when the connection began. Unknown until the server says that it is
    /// done.
    std::optional<qsizetype> m_backlog;
    bool m_lookingUp = false;
    bool m_caughtUp = false;
};

} // namespace sotto::core
