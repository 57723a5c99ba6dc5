#pragma once

#include "client/core/channels.h"
#include "client/core/timeline.h"

namespace sotto::core {

/// Turns messages into envelopes, one for each recipient device, in the transaction that stores the message.
/// Every function runs inside a transaction.
class Outbox : public QObject {
    Q_OBJECT

public:
    Outbox(const Context& context, Channels& channels, Timeline& timeline);

    /// Adds a row to the conversation with `to` for each body, and sends them to all of that account's
    /// devices.
    QList<Entry> post(const store::Peer& to, std::vector<e2ee::MessageBody> bodies);
    /// Sends one device a message that is no row.
    void tell(const store::PeerDevice& to, e2ee::MessageBody body);

    /// Makes envelopes of all that waits for `to`, if there is a channel to it.
    void seal(const store::PeerDevice& to);

    /// `peer` has a new device list. What has not left yet goes to its new devices too, and nothing more goes
    /// to those that are gone.
    void followDevices(const store::Peer& peer, const protocol::DeviceList& before);
    /// Gives up on all that has not left for `peer`, and forgets what has, so that none of it is sent again.
    void abandon(const store::Peer& peer);

Q_SIGNALS:
    /// After the commit: there is something to send to `to`, or to open a channel for.
    void filled(const sotto::store::PeerDevice& to);

private:
    void forget(const store::PeerDevice& device);

    const Context& m_context;
    Channels& m_channels;
    Timeline& m_timeline;
};

} // namespace sotto::core
