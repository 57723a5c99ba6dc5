#pragma once

#include "client/core/chat/timeline.h"
#include "client/core/delivery/channels.h"

namespace sotto::core {

/// How a message that is no row is kept.
struct Handling {
    store::Keeping keeping = store::Keeping::UntilConfirmed;
    /// The message that it acts on, with which it is erased.
    std::optional<store::Tag> subject;
};

/// Turns messages into envelopes, one for each recipient device, in the transaction that stores the message.
/// Every function runs inside a transaction.
class Outbox : public QObject {
    Q_OBJECT

public:
    Outbox(const Context& context, Channels& channels, Timeline& timeline);

    /// A new message that is no row.
    e2ee::Message compose(e2ee::MessageBody body) const;
    /// Such a message's delivery, with no recipient yet.
    store::Delivery parcel(const e2ee::Message& message, const Handling& handling = {}) const;

    /// Sends each parcel to every device of every account in `to`, except this device.
    void send(const store::Deliveries& parcels, const std::vector<store::Peer>& to);
    void send(const store::Peer& to, e2ee::MessageBody body, const Handling& handling = {});
    /// To one device, if it is still listed.
    void tell(const store::PeerDevice& to, store::Delivery parcel);
    void tell(const store::PeerDevice& to, e2ee::MessageBody body) {
        tell(to, parcel(compose(std::move(body))));
    }

    /// Makes envelopes of all that waits for `to`, if there is a channel to it.
    void seal(const store::PeerDevice& to);
    /// Marks a delivery's message as sent if no copy of it is left to leave.
    void settle(const store::Delivery& delivery);

    /// `peer` has a new device list. What has not left yet goes to its new devices too, and nothing more goes
    /// to those that are gone.
    void followDevices(const store::Peer& peer, const protocol::DeviceList& before);
    /// Keeps what waits for an account that the server does not know, and settles it as if it had left.
    void postpone(const store::Peer& peer);
    /// Gives up on all that has not left for `peer`, and forgets what has, so that none of it is sent again.
    void abandon(const store::Peer& peer);

Q_SIGNALS:
    /// After the commit: there is something to send to `to`, or to open a channel for.
    void filled(const sotto::store::PeerDevice& to);

private:
    std::vector<store::PeerDevice> devicesOf(const store::Peer& peer) const;
    QByteArray jsonOf(const store::Delivery& delivery, bool forOwnDevice);

    const Context& m_context;
    Channels& m_channels;
    Timeline& m_timeline;
};

} // namespace sotto::core
