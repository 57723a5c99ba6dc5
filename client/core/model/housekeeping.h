#pragma once

#include "client/core/model/context.h"

#include <QTimer>

namespace sotto::core {

/// Erases from the profile what has outlived its use: old pages in the write-ahead log, which hold old
/// ratchet keys, and old prekeys and ids.
class Housekeeping {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ChannelStore, store::DeliveryStore,
                                  store::PrekeyStore, store::SettingStore>;

    explicit Housekeeping(const Context& context);

    /// It sweeps once a day, and only while the mailbox has been read, since that may need old keys.
    void setCaughtUp(bool caughtUp);

private:
    void sweep();

    const Context& m_context;
    QTimer m_checkpoints;
    QTimer m_sweeps;
};

} // namespace sotto::core
