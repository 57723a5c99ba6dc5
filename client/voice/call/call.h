#pragma once

#include "client/core/api/call_signals.h"
#include "client/voice/call/key_exchange.h"
#include "client/voice/call/seat.h"
#include "client/voice/call/types.h"

namespace sotto::voice {

/// This device's part in one conversation's call, from joining to leaving.
class Call : public QObject {
    Q_OBJECT

public:
    /// Opens the device. It joins `known` if that call is still going, and otherwise starts one and rings.
    Call(const core::Environment& environment, core::Client& client, const QString& conversation,
         const std::optional<CallRef>& known, const DeviceFactory& makeDevice, const CallOptions& options);
    /// Tells the others, and returns once the device is closed.
    ~Call() override;

    const QString& conversation() const { return m_status.conversation; }
    std::optional<CallRef> ref() const { return m_keys ? std::optional(m_keys->call()) : std::nullopt; }

    /// For a signal in this conversation.
    void take(const core::CallSignal& envelope, const Signal& signal);

Q_SIGNALS:
    void statusChanged(const sotto::voice::CallStatus& status);
    /// At most once. The owner then destroys the call, from the event loop.
    void over(const sotto::voice::CallEnd& end);

private:
    void choose();
    void enter(const CallRef& call, bool ring);
    void announce();
    /// Only the first outcome counts.
    void settleRing(core::CallOutcome outcome);
    void meetRival(const protocol::DeviceAddress& from, const CallRef& rival);
    void readMembers();
    void chaseKeys();
    void publish();
    CallStatus::Phase phase() const;
    void end(CallEnd::Reason reason, std::optional<Error> error = {});

    core::Environment m_environment;
    core::Client& m_client;
    CallOptions m_options;
    std::optional<CallRef> m_known;
    CallStatus m_status;
    MediaReport m_report;

    Engine m_engine;
    std::optional<KeyExchange> m_keys;
    std::optional<Seat> m_seat;
    QTimer m_chase;
    QTimer m_loneliness;
    /// The row of this device's own ring, until it has an outcome.
    qint64 m_ringRow = 0;
    bool m_mustRing = false;
    bool m_announced = false;
    bool m_hadCompany = false;
    WallTime m_talkingSince{};
    bool m_over = false;
};

} // namespace sotto::voice
