#include "client/voice/call/open_calls.h"

#include "client/core/api/connectivity.h"
#include "client/voice/call/seat.h"

namespace sotto::voice {
namespace {

/// Only for those who vanish without a bye.
constexpr auto PeekInterval = 3s;

} // namespace

OpenCalls::OpenCalls(core::Client& client) : m_client(client) {
    m_poll.setInterval(PeekInterval);
    connect(&m_poll, &QTimer::timeout, this, &OpenCalls::checkAll);
    connect(&client.connectivity(), &core::Connectivity::caughtUp, this, &OpenCalls::checkAll);
}

void OpenCalls::take(const core::CallSignal& envelope, const Signal& signal) {
    using enum Signal::Type;
    const QString& conversation = envelope.conversation;
    const bool isOwn = envelope.from.account == m_client.callSignals().self().account;
    const auto known = m_calls.find(conversation);
    const bool isKnown = known != m_calls.end() && known->second.call == signal.call;
    if (!signal.announcesCall() && !isKnown)
        return;
    // A call that nobody has seen going on was over before this one began.
    if (signal.type == Ring && !isKnown && known != m_calls.end() && known->second.seats == 0)
        settle(conversation, core::CallOutcome::Missed);

    Heard& heard = m_calls[conversation];
    heard.call = signal.call;
    if (heard.caller.isEmpty() || (signal.type == Ring && heard.rows.isEmpty()))
        heard.caller = envelope.name;
    if (isOwn && signal.type != Bye) {
        settle(conversation,
               signal.type == Decline ? core::CallOutcome::Declined : core::CallOutcome::Answered);
    } else if (signal.type == Ring && envelope.row != 0 && !heard.rows.contains(envelope.row)) {
        heard.rows.append(envelope.row);
        heard.ringsUntil.setRemainingTime(RingTime);
    }
    check(conversation);
    publish();
}

void OpenCalls::remember(const QString& conversation, const CallRef& call) {
    m_calls[conversation].call = call;
    check(conversation);
    publish();
}

std::optional<CallRef> OpenCalls::answer(const QString& conversation) {
    const auto found = m_calls.find(conversation);
    if (found == m_calls.end())
        return std::nullopt;
    const CallRef call = found->second.call;
    if (found->second.seats > 0)
        settle(conversation, core::CallOutcome::Answered);
    else if (!found->second.rows.isEmpty())
        answerIfOpen(call, found->second.rows);
    m_calls.erase(conversation);
    publish();
    return call;
}

void OpenCalls::answerIfOpen(const CallRef& call, const QList<qint64>& rows) {
    peekAt(m_client, call.id, this, [this, rows](const Result<int>& seats) {
        record(rows, seats && *seats > 0 ? core::CallOutcome::Answered : core::CallOutcome::Missed);
    });
}

void OpenCalls::decline(const QString& conversation) {
    const auto found = m_calls.find(conversation);
    if (found == m_calls.end() || found->second.rows.isEmpty())
        return;
    // If this fails, the caller waits in vain, as for any ring that is ignored.
    std::ignore = m_client.callSignals().broadcast(
        conversation, Signal{Signal::Type::Decline, found->second.call}.toJson());
    settle(conversation, core::CallOutcome::Declined);
    publish();
}

void OpenCalls::settle(const QString& conversation, core::CallOutcome outcome) {
    Heard& heard = m_calls.at(conversation);
    const QList<qint64> rows = std::exchange(heard.rows, {});
    record(rows, outcome);
    if (outcome == core::CallOutcome::Missed && !rows.isEmpty())
        Q_EMIT missed(conversation, heard.caller);
}

void OpenCalls::record(const QList<qint64>& rows, core::CallOutcome outcome) {
    // The row may have been deleted, and on a full disk it merely stays without an outcome.
    for (const qint64 row : rows)
        std::ignore = m_client.callSignals().setOutcome(row, outcome);
}

void OpenCalls::check(const QString& conversation) {
    // What still waits in the mailbox may say that another device has answered.
    if (!m_client.connectivity().isCaughtUp())
        return;
    const CallRef asked = m_calls.at(conversation).call;
    peekAt(m_client, asked.id, this, [this, conversation, asked](const Result<int>& seats) {
        const auto found = m_calls.find(conversation);
        if (found == m_calls.end() || found->second.call != asked || seats.is(ErrorCode::Disconnected))
            return;
        const bool mayJoin = seats && m_client.callSignals().members(conversation);
        found->second.seats = mayJoin ? *seats : 0;
        if (found->second.seats == 0) {
            settle(conversation, core::CallOutcome::Missed);
            m_calls.erase(conversation);
        }
        publish();
    });
}

void OpenCalls::checkAll() {
    for (const auto& [conversation, heard] : m_calls) {
        if (heard.seats > 0 && heard.ringsUntil.hasExpired())
            settle(conversation, core::CallOutcome::Missed);
        check(conversation);
    }
    publish();
}

void OpenCalls::publish() {
    if (m_calls.empty())
        m_poll.stop();
    else if (!m_poll.isActive())
        m_poll.start();
    QList<OpenCall> calls;
    for (const auto& [conversation, heard] : m_calls) {
        if (heard.seats > 0)
            calls.append({conversation, heard.caller, heard.seats, !heard.rows.isEmpty()});
    }
    if (std::exchange(m_published, calls) != calls)
        Q_EMIT changed(calls);
}

} // namespace sotto::voice
