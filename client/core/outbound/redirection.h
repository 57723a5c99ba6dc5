#pragma once

#include "client/core/outbound/outbox.h"

#include <set>

namespace sotto::core {

/// Brings what is on its way to an account in line with that account's new device list, inside one
/// transaction. What has not left goes to the new devices too. What a dropped device had not confirmed goes
/// to all that remain, and nothing more goes to that one.
class Redirection {
public:
    using Tx = store::Transaction<store::DeliveryStore, store::MessageStore>;

    Redirection(Outbox& outbox, Timeline& timeline, const store::Peer& peer,
                const protocol::DeviceList& before);

    void run(Tx tx);
    /// After that, and once a restored device has been told the state of its conversations.
    void reportUnrestored(Tx tx);

private:
    void takeFromDropped(Tx tx, const store::Delivery& delivery);
    /// Adds a copy for each of `devices` that has none.
    void extend(Tx tx, const store::Tag& message, const std::vector<store::PeerDevice>& devices);
    void noteFormerDevices(Tx tx);

    Outbox& m_outbox;
    Timeline& m_timeline;
    const store::Peer& m_peer;
    const protocol::DeviceList& m_before;
    std::vector<store::PeerDevice> m_present;
    std::vector<store::PeerDevice> m_added;
    std::vector<store::PeerDevice> m_dropped;
    /// Someone else's new primary, if a restore has replaced the old one.
    std::optional<store::PeerDevice> m_restored;
    /// For each conversation, the rows that the old primary had confirmed.
    std::map<qint64, std::vector<store::Tag>> m_confirmedRows;
    std::set<store::Tag> m_lateRows;
};

} // namespace sotto::core
