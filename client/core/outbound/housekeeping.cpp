#include "client/core/outbound/housekeeping.h"

#include "client/core/model/limits.h"
#include "client/core/outbound/former_devices.h"
#include "client/core/timeline/unknown_messages.h"

namespace sotto::core {
namespace {

constexpr QLatin1StringView LastSweepSetting("last key sweep");
constexpr QLatin1StringView LastPurgeSetting("last sweep");
/// Shorter than the silence after which a connection is dropped.
constexpr auto MailboxPatience = 30s;
constexpr auto CheckpointInterval = 30s;
constexpr auto SweepInterval = 1h;

} // namespace

// A failure here loses nothing, and the next round makes up for it.

Housekeeping::Housekeeping(const Context& context, Channels& channels)
    : m_context(context), m_channels(channels) {
    m_checkpoints.callOnTimeout([this] { std::ignore = m_context.profile.checkpoint(); });
    m_checkpoints.start(CheckpointInterval);
    m_sweeps.callOnTimeout([this] { sweep(); });
}

void Housekeeping::setMailbox(Mailbox mailbox) {
    // A server could otherwise keep each connection too short for a sweep.
    if (m_mailbox == Mailbox::Unread && mailbox == Mailbox::OutOfReach)
        sweep();
    m_mailbox = mailbox;
    if (mailbox == Mailbox::OutOfReach)
        m_sweeps.stop();
    else if (mailbox == Mailbox::Unread)
        m_sweeps.start(MailboxPatience);
    else
        sweep();
}

void Housekeeping::sweep() {
    m_sweeps.start(SweepInterval);
    std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
        const QByteArray stamp = QByteArray::number(m_context.clock.now() / SweepInterval) +
                                 (m_mailbox == Mailbox::Emptied ? "" : "?");
        if (tx.settings().get(LastSweepSetting).view() == stamp)
            return {};
        tx.settings().set(LastSweepSetting, stamp);
        eraseKeys(tx);
        const QByteArray today = QByteArray::number(m_context.today());
        if (m_mailbox != Mailbox::Emptied || tx.settings().get(LastPurgeSetting).view() == today)
            return {};
        tx.settings().set(LastPurgeSetting, today);
        const store::Day oldest = m_context.today() - MemoryDays;
        tx.channels().forgetEnvelopesBefore(oldest);
        tx.deliveries().removeConfirmedBefore(oldest);
        tx.amendments().removeOrphansBefore(oldest);
        unknown::expire(tx, m_context.today());
        return {};
    });
}

void Housekeeping::eraseKeys(Tx tx) {
    const bool isEmptied = m_mailbox == Mailbox::Emptied;
    m_channels.eraseSpentKeys(tx, isEmptied ? SpentKeyAge : SpentKeyDeadline);
    tx.prekeys().removeSignedReplacedBefore(m_context.today() -
                                            (isEmptied ? ReplacedPrekeyDays : SpentKeyDeadline.count()));
    FormerDevices::expire(tx, m_context.today());
}

} // namespace sotto::core
