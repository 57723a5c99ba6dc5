#pragma once

#include "client/core/inbound/dispatcher.h"
#include "client/core/outbound/directory_log.h"
#include "client/core/outbound/prekey_publisher.h"
#include "client/core/outbound/step_counter.h"

#include <set>

namespace sotto::core {

/// Opens one batch of envelopes inside one transaction, and gathers the receipts and questions that the batch
/// calls for.
class EnvelopeOpener {
public:
    using Tx = store::Transaction<store::ChannelStore, store::PeerStore>;

    struct Managers {
        Channels& channels;
        Dispatcher& dispatcher;
        Receipts& receipts;
        Repair& repair;
        PrekeyPublisher& prekeys;
        CatchUp& catchUp;
        StepCounter& steps;
        DirectoryLog& log;
        Outbox& outbox;
    };

    EnvelopeOpener(const Context& context, const Managers& managers)
        : m_context(context), m_managers(managers) {}

    /// Returns false, having done nothing, if the sending device is unknown. What can never be read, or is
    /// not for this device, is dropped.
    [[nodiscard]] bool take(Tx tx, ByteView bytes);
    /// For an envelope whose sending device stays unknown.
    void giveUp(Tx tx, ByteView bytes);

    /// Sends the receipts and questions.
    void finish(Tx tx);

private:
    void open(Tx tx, store::Peer sender, const protocol::DeviceRecord& device,
              const e2ee::ChannelEnvelope& envelope);
    bool openOld(Tx tx, const store::Peer& sender, const protocol::DeviceRecord& device, ByteView bytes);
    void noteUnreadable(const store::Peer& sender, const protocol::EnvelopeHeader& header, bool isNotice);
    void noteMissing(const store::PeerDevice& sender, const e2ee::ResendBody& missing);

    const Context& m_context;
    Managers m_managers;
    std::map<store::PeerDevice, std::vector<e2ee::ResendBody>> m_missing;
    std::map<store::PeerId, Verdicts> m_verdicts;
    /// Each device's latest in this batch.
    std::map<store::PeerDevice, QByteArray> m_logNotes;
    /// Those whose mail the server says that it has dropped.
    std::set<store::PeerId> m_missed;
};

} // namespace sotto::core
