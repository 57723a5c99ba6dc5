#pragma once

#include "client/core/api/call_signals.h"
#include "client/core/api/client.h"
#include "client/voice/call/signal.h"
#include "client/voice/call/types.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace sotto::voice {

/// The calls that this device has heard of and is not in: which still go on, which ring, and what became of
/// each ring. It asks the server, so a ring that waited in the mailbox for a day is missed by any clock.
class OpenCalls : public QObject {
    Q_OBJECT

public:
    static constexpr auto RingTime = 45s;

    /// `client` outlives this object.
    explicit OpenCalls(core::Client& client);

    const QList<OpenCall>& list() const { return m_published; }

    void take(const core::CallSignal& envelope, const Signal& signal);
    /// For a call that this device has left, and others may be in.
    void remember(const QString& conversation, const CallRef& call);
    /// Ends the ringing as answered, and gives the call that may be going on.
    std::optional<CallRef> answer(const QString& conversation);
    /// For rings that may have waited in the mailbox while the user joined.
    void answerIfOpen(const CallRef& call, const QList<qint64>& rows);
    void decline(const QString& conversation);

Q_SIGNALS:
    void changed(const QList<sotto::voice::OpenCall>& calls);
    void missed(const QString& conversation, const QString& caller);

private:
    struct Heard {
        CallRef call;
        QString caller;
        /// Zero until the server has found the call.
        int seats = 0;
        /// The rings that have no outcome yet. It rings while there are any.
        QList<qint64> rows;
        QDeadlineTimer ringsUntil;
    };

    void settle(const QString& conversation, core::CallOutcome outcome);
    void record(const QList<qint64>& rows, core::CallOutcome outcome);
    void check(const QString& conversation);
    void checkAll();
    void publish();

    core::Client& m_client;
    std::map<QString, Heard> m_calls;
    QList<OpenCall> m_published;
    QTimer m_poll;
};

} // namespace sotto::voice
