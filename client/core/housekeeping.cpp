#include "client/core/housekeeping.h"

#include "client/core/limits.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView LastSweepSetting("last sweep");
constexpr auto CheckpointInterval = 30s;

} // namespace

// A failure here loses nothing, and the next round makes up for it.

Housekeeping::Housekeeping(const Context& context) : m_context(context) {
    m_checkpoints.callOnTimeout([this] { std::ignore = m_context.profile.database().checkpoint(); });
    m_checkpoints.start(CheckpointInterval);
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
        profile.deliveries().removeStoredBefore(oldest);
        profile.messages().removeTombstonesBefore(oldest);
        profile.amendments().removeOrphansBefore(oldest);
        profile.groups().removeParkedBefore(oldest);
        profile.prekeys().removeSignedReplacedBefore(oldest);
        return {};
    });
}

} // namespace sotto::core
