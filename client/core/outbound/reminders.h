#pragma once

#include "client/core/outbound/outbox.h"

#include <QTimer>

namespace sotto::core {

/// Reminds each device that owes a receipt, less and less often. Without that, the loss of the last envelope
/// or receipt, or the removal of its reader, would show only when someone wrote again.
class Reminders {
public:
    using Tx = store::Transaction<store::DeliveryStore, store::PeerStore, store::ReminderStore>;

    Reminders(const Context& context, Outbox& outbox);

    /// It works only while the mailbox has been read, since the receipts may be waiting there.
    void setCaughtUp(bool caughtUp);

private:
    void remindThoseDue();

    const Context& m_context;
    Outbox& m_outbox;
    QTimer m_timer;
};

} // namespace sotto::core
