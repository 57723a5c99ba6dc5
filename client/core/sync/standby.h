#pragma once

#include "client/core/outbound/outbox.h"

namespace sotto::core {

/// Stands by for the user's other devices: it remembers who has yet to confirm what they wrote, and sends
/// that itself if its device is unlinked or replaced.
class Standby {
public:
    using Tx = store::Transaction<store::ConversationStore, store::DeliveryStore, store::MessageStore,
                                  store::PeerStore>;

    Standby(const Context& context, Outbox& outbox) : m_context(context), m_outbox(outbox) {}

    /// `incoming` is a new row, an amendment or a group's changes, from another of the user's devices.
    void watch(Tx tx, const Incoming& incoming, Audience audience);
    /// For a row that this device has first got as that copy.
    void watch(Tx tx, protocol::DeviceId sibling, const e2ee::RowCopyBody& copy);
    /// Returns false if the message is not here.
    bool take(Tx tx, const e2ee::UndeliveredBody& undelivered);

    /// Sends all that was written by a device that is no longer listed, but not to a group that is catching
    /// up.
    void takeOver(Tx tx);
    /// The same for a device that may have lost its own record of that.
    void takeOver(Tx tx, protocol::DeviceId writer);

private:
    void add(Tx tx, protocol::DeviceId writer, store::Delivery parcel,
             const std::vector<store::Peer>& readers);
    void send(Tx tx, const store::Delivery& parcel);

    const Context& m_context;
    Outbox& m_outbox;
};

} // namespace sotto::core
