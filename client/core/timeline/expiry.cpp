#include "client/core/timeline/expiry.h"

#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"

namespace sotto::core {
namespace {

/// A timer stands still while the computer sleeps, so the clock is read at least this often.
constexpr WallTime LongestExpiryWait = 10s;

} // namespace

Expiry::Expiry(const Context& context, Timeline& timeline, Changes& changes)
    : m_context(context), m_timeline(timeline), m_changes(changes) {
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, [this] { std::ignore = sweep(); });
    // Whatever starts a timer shows as one of these.
    connect(&changes, &Changes::chatChanged, this, &Expiry::schedule);
    connect(&changes, &Changes::deliveriesChanged, this, &Expiry::schedule);
}

std::chrono::seconds trueLifetime(const store::StoredMessage& row) {
    const bool isMessage = row.origin == store::Origin::Received || row.origin == store::Origin::Sent;
    const auto message = isMessage ? e2ee::Message::fromJson(row.json) : std::nullopt;
    const bool statesIt = message && !message->unsure && has(message->body, Expires);
    return statesIt ? message->lifetime : row.lifetime;
}

Result<> Expiry::sweep() {
    const WallTime now = m_context.clock.now();
    bool erased = false;
    const auto swept = m_context.profile.write([&](Tx tx) -> Result<> {
        for (store::StoredMessages due; !(due = tx.messages().expired(now, MaxBatch)).empty();) {
            for (const store::StoredMessage& row : due) {
                // A flipped bit must not give a timer to a message that has none.
                store::requireSound(trueLifetime(row) > 0s);
                m_timeline.expire(tx, row);
            }
            erased = true;
        }
        return {};
    });
    if (!swept)
        return hide(now);
    m_context.profile.hideExpired(m_hiddenUpTo = {});
    schedule();
    // Until then the sealed text is still in the write-ahead log. Housekeeping makes up for a failure.
    if (erased)
        std::ignore = m_context.profile.checkpoint();
    return {};
}

Result<> Expiry::hide(WallTime now) {
    store::Profile& profile = m_context.profile;
    const WallTime before = m_hiddenUpTo;
    profile.hideExpired(m_hiddenUpTo = std::max(before, now));
    auto announced = profile.read([&](Tx tx) -> Result<> {
        for (auto page = tx.messages().expiredAfterRow(0, now); !page.empty();
             page = tx.messages().expiredAfterRow(page.back().row, now)) {
            for (const store::StoredMessage& row : page) {
                if (row.expiresAt > before)
                    m_changes.noteRemoval(tx, {.row = row.row,
                                               .id = QString::fromLatin1(row.id.toHex()),
                                               .conversation = tx.conversations().get(row.conversation).name,
                                               .lamport = row.lamport});
            }
        }
        return {};
    });
    schedule();
    return announced;
}

void Expiry::schedule() {
    using Next = Result<std::optional<WallTime>>;
    const Next next = m_context.profile.read([](Tx tx) -> Next { return tx.messages().nextExpiry(); });
    if (next && *next)
        m_timer.start(std::clamp(**next - m_context.clock.now(), WallTime::zero(), LongestExpiryWait));
    else if ((!next || m_hiddenUpTo > WallTime::zero()) && !m_timer.isActive())
        m_timer.start(LongestExpiryWait);
}

} // namespace sotto::core
