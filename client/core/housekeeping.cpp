#include "client/core/housekeeping.h"

#include "client/core/limits.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView LastSweepSetting("last sweep");
constexpr auto CheckpointInterval = 30s;
constexpr auto SweepInterval = 1h;

} // namespace

// A failure here loses nothing, and the next round makes up for it.

Housekeeping::Housekeeping(const Context& context) : m_context(context) {
    m_checkpoints.callOnTimeout([this] { std::ignore = m_context.profile.database().checkpoint(); });
    m_checkpoints.start(CheckpointInterval);
    m_sweeps.callOnTimeout([this] { sweep(); });
}

void Housekeeping::setCaughtUp(bool caughtUp) {
    if (caughtUp) {
        sweep();
        m_sweeps.start(SweepInterval);
    } else {
        m_sweeps.stop();
    }
}

void Housekeeping::sweep() {
    store::Profile& profile = m_context.profile;
    std::ignore = profile.write([&]() -> Result<> {
        const QByteArray today = QByteArray::number(m_context.today());
        if (profile.settings().get(LastSweepSetting).view() == today)
            return {};
        profile.settings().set(LastSweepSetting, today);
        const store::Day oldest = m_context.today() - MemoryDays;
        profile.channels().forgetEnvelopesBefore(oldest);
        profile.deliveries().removeConfirmedBefore(oldest);
        profile.amendments().removeOrphansBefore(oldest);
        profile.prekeys().removeSignedReplacedBefore(m_context.today() - ReplacedPrekeyDays);
        return {};
    });
}

} // namespace sotto::core
