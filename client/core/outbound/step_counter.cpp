#include "client/core/outbound/step_counter.h"

#include "client/e2ee/limits.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView StepSetting("step");

} // namespace

StepCounter::StepCounter(Session& session, std::function<void(store::Transaction<>)> wentBack)
    : m_session(session) {
    session.onLogin([this, wentBack = std::move(wentBack)](Tx tx, const protocol::LoginReply& login) {
        const qint64 own = load(tx);
        const qint64 remembered = std::min(login.step, e2ee::MaxJsonInteger / 2);
        m_committed = std::max(own, remembered) + 1;
        save(tx, m_committed);
        if (remembered > own)
            wentBack(tx);
    });
    connect(&session, &Session::wentOnline, this, &StepCounter::report);
}

void StepCounter::advance(Tx tx) {
    if (!m_session.isOnline() || load(tx) > m_committed)
        return;
    const qint64 step = m_committed + 1;
    save(tx, step);
    tx.afterCommit([this, step] { m_committed = step; });
}

/// The next login makes up for a report that is lost.
void StepCounter::report() {
    if (std::exchange(m_reported, m_committed) != m_committed)
        m_session.request(protocol::op::Step, {{u"number"_s, m_committed}},
                          [](const Result<QJsonObject>&) {});
}

void StepCounter::save(Tx tx, qint64 step) {
    tx.settings().set(StepSetting, Writer().u64(step).take());
}

qint64 StepCounter::load(Tx tx) {
    return static_cast<qint64>(Reader(tx.settings().get(StepSetting).view()).u64());
}

} // namespace sotto::core
