#include "client/core/sync/step_counter.h"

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

StepCounter::StepCounter(const Context& context, Session& session, std::function<void()> wentBack)
    : m_context(context), m_session(session) {
    session.onLogin([this, wentBack = std::move(wentBack)](const protocol::LoginReply& login) {
        const qint64 own = load();
        const qint64 remembered = std::min(login.step, e2ee::MaxJsonInteger / 2);
        m_atLogin = std::max(own, remembered) + 1;
        save(m_atLogin);
        if (remembered > own)
            wentBack();
    });
    connect(&session, &Session::wentOnline, this, [this] { reportStep(m_session, m_atLogin); });
}

void StepCounter::advance() {
    const qint64 step = load() + 1;
    save(step);
    m_context.profile.database().afterCommit([this, step] { reportStep(m_session, step); });
}

void StepCounter::save(qint64 step) {
    m_context.profile.settings().set(StepSetting, Writer().u64(step).take());
}

qint64 StepCounter::load() {
    return static_cast<qint64>(Reader(m_context.profile.settings().get(StepSetting).view()).u64());
}

} // namespace sotto::core
