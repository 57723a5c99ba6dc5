#include "client/core/outbound/step_counter.h"

#include "client/e2ee/limits.h"
#include "common/protocol/requests.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView StepSetting("step");

/// The next report makes up for one that is lost.
void reportStep(Session& session, qint64 step) {
    session.request(protocol::op::Step, {{u"number"_s, step}}, [](const Result<QJsonObject>&) {});
}

} // namespace

StepCounter::StepCounter(Session& session, std::function<void(store::Transaction<>)> wentBack)
    : m_session(session) {
    session.onLogin([this, wentBack = std::move(wentBack)](Tx tx, const protocol::LoginReply& login) {
        const qint64 own = load(tx);
        const qint64 remembered = std::min(login.step, e2ee::MaxJsonInteger / 2);
        m_atLogin = std::max(own, remembered) + 1;
        save(tx, m_atLogin);
        if (remembered > own)
            wentBack(tx);
    });
    connect(&session, &Session::wentOnline, this, [this] { reportStep(m_session, m_atLogin); });
}

void StepCounter::advance(Tx tx) {
    const qint64 step = load(tx) + 1;
    save(tx, step);
    tx.afterCommit([this, step] { reportStep(m_session, step); });
}

void StepCounter::save(Tx tx, qint64 step) {
    tx.settings().set(StepSetting, Writer().u64(step).take());
}

qint64 StepCounter::load(Tx tx) {
    return static_cast<qint64>(Reader(tx.settings().get(StepSetting).view()).u64());
}

} // namespace sotto::core
