#include "client/core/outbound/reminders.h"

#include "client/core/model/limits.h"

namespace sotto::core {

Reminders::Reminders(const Context& context, Outbox& outbox) : m_context(context), m_outbox(outbox) {
    m_timer.callOnTimeout([this] { remindThoseDue(); });
}

void Reminders::setCaughtUp(bool caughtUp) {
    if (caughtUp) {
        remindThoseDue();
        m_timer.start(FirstReminderWait);
    } else {
        m_timer.stop();
    }
}

void Reminders::remindThoseDue() {
    // The next round makes up for a failure.
    std::ignore = m_context.profile.write([this](Tx tx) -> Result<> {
        store::DeliveryStore deliveries = tx.deliveries();
        store::ReminderStore reminders = tx.reminders();
        const WallTime now = m_context.clock.now();
        for (const store::PeerDevice& device : deliveries.devicesAt(store::Stage::Stored)) {
            const auto reminder = reminders.find(device);
            if (!reminder) {
                reminders.save(device, {now, FirstReminderWait});
                continue;
            }
            // A clock that was set back must not put it off. What has yet to leave will do as well.
            if (std::chrono::abs(now - reminder->since) < reminder->wait ||
                !deliveries.queuedAfter(device, 0, 1).empty() ||
                !deliveries.waiting(device, 1, !awaitsTrust(tx.peers().get(device.peer))).empty())
                continue;
            reminders.save(device,
                           {now, std::clamp(4 * reminder->wait, FirstReminderWait, LongestReminderWait)});
            m_outbox.tell(
                tx, device,
                m_outbox.parcel(tx, m_outbox.compose(e2ee::ReminderBody{}), {store::Keeping::OnRecord}));
        }
        return {};
    });
}

} // namespace sotto::core
