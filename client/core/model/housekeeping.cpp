#include "client/core/model/housekeeping.h"

#include "client/core/model/limits.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView LastSweepSetting("last sweep");
constexpr auto CheckpointInterval = 30s;
constexpr auto SweepInterval = 1h;

} // namespace

// A failure here loses nothing, and the next round makes up for it.

Housekeeping::Housekeeping(const Context& context) : m_context(context) {
    m_checkpoints.callOnTimeout([this] { std::ignore = m_context.profile.checkpoint(); });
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
    std::ignore = profile.write([&](Tx tx) -> Result<> {
        const QByteArray today = QByteArray::number(m_context.today());
        if (tx.settings().get(LastSweepSetting).view() == today)
            return {};
        tx.settings().set(LastSweepSetting, today);
        const store::Day oldest = m_context.today() - MemoryDays;
        tx.channels().forgetEnvelopesBefore(oldest);
        tx.deliveries().removeConfirmedBefore(oldest);
        tx.amendments().removeOrphansBefore(oldest);
        tx.prekeys().removeSignedReplacedBefore(m_context.today() - ReplacedPrekeyDays);
        return {};
    });
}

} // namespace sotto::core
