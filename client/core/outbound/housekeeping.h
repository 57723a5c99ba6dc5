#pragma once

#include "client/core/outbound/channels.h"

#include <QTimer>

namespace sotto::core {

/// Erases from the profile what has outlived its use: old pages in the write-ahead log, which hold old
/// ratchet keys, and old prekeys and ids.
class Housekeeping {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ChannelStore, store::DeliveryStore,
                                  store::PrekeyStore, store::SettingStore>;

    Housekeeping(const Context& context, Channels& channels);

    enum class Mailbox : std::uint8_t { OutOfReach, Unread, Emptied };
    /// The mailbox may need old keys, so they go soon only once it has been emptied.
    void setMailbox(Mailbox mailbox);

private:
    void sweep();
    void eraseKeys(Tx tx);

    const Context& m_context;
    Channels& m_channels;
    Mailbox m_mailbox = Mailbox::OutOfReach;
    QTimer m_checkpoints;
    QTimer m_sweeps;
};

} // namespace sotto::core
