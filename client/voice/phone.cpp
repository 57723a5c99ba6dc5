#include "client/voice/phone.h"

#include "client/voice/call/call.h"
#include "client/voice/call/open_calls.h"

#include <QPointer>

namespace sotto::voice {

Phone::Phone(const core::Environment& environment, core::Client& client)
    : m_environment(environment), m_client(client), m_openCalls(std::make_unique<OpenCalls>(client)) {
    connect(m_openCalls.get(), &OpenCalls::changed, this, &Phone::openCallsChanged);
    connect(m_openCalls.get(), &OpenCalls::missed, this, &Phone::missed);
    connect(&client.callSignals(), &core::CallSignals::received, this, &Phone::take);
    // An earlier run may have taken in the ring of a call that still goes on.
    if (const auto rings = client.callSignals().latestRings()) {
        for (const core::CallSignal& ring : *rings)
            take(ring);
    }
}

Phone::~Phone() = default;

Result<> Phone::join(const QString& conversation, const DeviceFactory& makeDevice,
                     const CallOptions& options) {
    if (const auto members = m_client.callSignals().members(conversation); !members)
        return members.error();
    hangUp();
    m_call = std::make_unique<Call>(m_environment, m_client, conversation, m_openCalls->answer(conversation),
                                    makeDevice, options);
    connect(m_call.get(), &Call::statusChanged, this, &Phone::statusChanged);
    connect(
        m_call.get(), &Call::over, this,
        [this, call = QPointer(m_call.get())](const CallEnd& end) {
            if (call)
                close(end);
        },
        Qt::QueuedConnection);
    Q_EMIT statusChanged({conversation});
    return {};
}

void Phone::decline(const QString& conversation) {
    m_openCalls->decline(conversation);
}

void Phone::hangUp() {
    if (m_call)
        close({m_call->conversation()});
}

QList<OpenCall> Phone::openCalls() const {
    return m_openCalls->list();
}

void Phone::take(const core::CallSignal& envelope) {
    const auto signal = Signal::fromJson(envelope.fields);
    if (!signal)
        return;
    if (!m_call || m_call->conversation() != envelope.conversation) {
        m_openCalls->take(envelope, *signal);
        return;
    }
    if (envelope.row != 0 && m_call->ref())
        std::ignore = m_client.callSignals().setOutcome(envelope.row, core::CallOutcome::Answered);
    else if (envelope.row != 0)
        m_openCalls->answerIfOpen(signal->call, {envelope.row});
    m_call->take(envelope, *signal);
}

void Phone::close(const CallEnd& end) {
    const std::optional<CallRef> left = m_call->ref();
    m_call.reset();
    if (left)
        m_openCalls->remember(end.conversation, *left);
    Q_EMIT ended(end);
}

} // namespace sotto::voice
