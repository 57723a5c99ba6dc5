#pragma once

#include "client/core/net/session.h"
#include "client/core/outbound/key_lookup.h"
#include "client/core/outbound/outbox.h"
#include "client/core/outbound/step_counter.h"
#include "common/protocol/relay.h"

#include <deque>

namespace sotto::core {

/// Carries the outbox to the server, opening channels where they are missing. Each recipient device has its
/// own lane, which keeps its order and holds up no other.
class Courier : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::ConversationStore, store::DeliveryStore, store::PeerStore>;

    Courier(const Context& context, Session& session, DirectoryLog& log, KeyLookup& keys, Channels& channels,
            Outbox& outbox, StepCounter& steps, Changes& changes);

    /// The session is online, and all in the outbox has been stored or is held up.
    bool isIdle() const;
    /// Why something of that conversation cannot leave now.
    std::optional<Error> holdUp(const QString& name) const;

Q_SIGNALS:
    void idle();

private:
    struct Lane {
        QString name;
        /// The last envelope that was sent, or is not to be sent again.
        qint64 cursor = 0;
        int inFlight = 0;
        bool mayHaveMore = true;
        bool opening = false;
        /// The server is skipping this lane's envelopes.
        bool refused = false;
        std::optional<Error> holdUp;
        int failures = 0;
        int channelsOpened = 0;

        /// A mailbox may stay full for months, so one envelope at a time tries it.
        bool isTrying() const { return refused || failures > 0; }
        bool canSend() const { return mayHaveMore && !opening && !holdUp && !(isTrying() && inFlight > 0); }
    };

    struct InFlight {
        store::PeerDevice to;
        qint64 envelope = 0;
        protocol::EnvelopeId id;
        std::uint32_t listNumber = 0;
        qsizetype size = 0;
    };

    void begin();
    void reset();
    void wake(const store::PeerDevice& to);
    bool hasRoom() const;
    void pump();
    void sendSome(Tx tx, const LogView& view, const store::PeerDevice& to, Lane& lane);

    void openChannel(const store::Peer& peer, const store::PeerDevice& to, Lane& lane);
    void refreshDevices(const protocol::AccountId& account, const store::PeerDevice& to);
    void awaitDevices(const protocol::AccountId& account, const store::PeerDevice& to);
    void finishOpening(const store::PeerDevice& to, const Result<>& outcome);
    Result<> giveUpOn(Tx tx, store::Peer peer);
    Result<> useBundle(const store::PeerDevice& to, const protocol::PrekeyBundle& bundle);

    void handleStored(const protocol::Frame& frame);
    Result<> applyAnswer(Tx tx, const protocol::StoredFrame::Answer& answer);
    void handleRefusal(Tx tx, const InFlight& sent, protocol::SendStatus status);
    void hold(const store::PeerDevice& to, const Error& cause);

    const Context& m_context;
    Session& m_session;
    DirectoryLog& m_log;
    KeyLookup& m_keys;
    Channels& m_channels;
    Outbox& m_outbox;
    StepCounter& m_steps;
    Changes& m_changes;

    QTimer m_pump;
    // These three last as long as one connection.
    std::map<store::PeerDevice, Lane> m_lanes;
    std::deque<InFlight> m_inFlight;
    std::unique_ptr<QObject> m_retries;
    qsizetype m_bytesInFlight = 0;
};

} // namespace sotto::core
