#include "client/core/chat/expiry.h"

#include "client/core/limits.h"

namespace sotto::core {
namespace {

/// A timer stands still while the computer sleeps, so the clock is read at least this often.
constexpr WallTime LongestExpiryWait = 10s;

} // namespace

Expiry::Expiry(const Context& context, Timeline& timeline, Changes& changes)
    : m_context(context), m_timeline(timeline) {
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, [this] { std::ignore = sweep(); });
    // Whatever starts a timer shows as one of these.
    connect(&changes, &Changes::chatChanged, this, &Expiry::schedule);
    connect(&changes, &Changes::deliveriesChanged, this, &Expiry::schedule);
}

Result<> Expiry::sweep() {
    bool erased = false;
    auto swept = m_context.profile.write([&]() -> Result<> {
        for (store::StoredMessages due;
             !(due = m_context.profile.messages().expired(m_context.clock.now(), MaxBatch)).empty();) {
            std::ranges::for_each(due, [this](const store::StoredMessage& row) { m_timeline.expire(row); });
            erased = true;
        }
        return {};
    });
    if (!swept) {
        m_timer.start(LongestExpiryWait);
        return swept;
    }
    schedule();
    // Until then the sealed text is still in the write-ahead log. Housekeeping makes up for a failure.
    if (erased)
        std::ignore = m_context.profile.database().checkpoint();
    return {};
}

void Expiry::schedule() {
    using Next = Result<std::optional<WallTime>>;
    const Next next =
        m_context.profile.read([this]() -> Next { return m_context.profile.messages().nextExpiry(); });
    if (!next)
        m_timer.start(LongestExpiryWait);
    else if (const std::optional<WallTime>& due = *next)
        m_timer.start(std::clamp(*due - m_context.clock.now(), WallTime::zero(), LongestExpiryWait));
}

} // namespace sotto::core
