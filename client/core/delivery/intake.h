#pragma once

#include "client/core/delivery/dispatcher.h"
#include "client/core/delivery/prekey_publisher.h"

namespace sotto::core {

/// Opens one batch of envelopes inside one transaction, and gathers the receipts and questions that the batch
/// calls for.
class Intake {
public:
    struct Managers {
        Channels& channels;
        Dispatcher& dispatcher;
        Receipts& receipts;
        Repair& repair;
        PrekeyPublisher& prekeys;
    };

    Intake(const Context& context, const Managers& managers) : m_context(context), m_managers(managers) {}

    /// Returns false, having done nothing, if the sending device is unknown. What can never be read, or is
    /// not for this device, is dropped.
    [[nodiscard]] bool take(ByteView bytes);
    /// Sends the receipts and questions.
    void finish();

private:
    void open(store::Peer sender, const protocol::DeviceRecord& device,
              const e2ee::ChannelEnvelope& envelope);
    void noteMissing(const store::PeerDevice& sender, const e2ee::ResendBody& missing);

    const Context& m_context;
    Managers m_managers;
    std::map<store::PeerDevice, std::vector<e2ee::ResendBody>> m_missing;
    std::map<store::PeerId, std::vector<e2ee::MessageId>> m_stored;
};

} // namespace sotto::core
