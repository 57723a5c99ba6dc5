#pragma once

#include "client/core/admission.h"
#include "client/core/prekey_publisher.h"
#include "client/core/repair.h"

namespace sotto::core {

/// Opens one batch of envelopes inside one transaction, hands each message to its manager, and gathers the
/// receipts and questions that the batch calls for.
class Intake {
public:
    struct Managers {
        Channels& channels;
        Outbox& outbox;
        Timeline& timeline;
        Admission& admission;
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
    struct Answers {
        std::vector<e2ee::MessageId> delivered;
        std::vector<e2ee::ResendBody> missing;
    };

    void open(const store::Peer& sender, const protocol::DeviceRecord& device,
              const e2ee::ChannelEnvelope& envelope);
    /// Returns whether to confirm the message.
    bool dispatch(const store::Peer& sender, const e2ee::ChannelEnvelope& envelope,
                  const e2ee::Message& message, ByteView json);
    void applyReceipt(const store::PeerDevice& sender, const e2ee::ReceiptBody& receipt);
    void noteMissing(const store::PeerDevice& sender, const e2ee::ResendBody& missing);

    const Context& m_context;
    Managers m_managers;
    std::map<store::PeerDevice, Answers> m_answers;
};

} // namespace sotto::core
