#pragma once

#include "client/store/tables/table.h"
#include "common/protocol/envelope.h"

namespace sotto::store {

/// Ratchet state, and what has been accepted before and must not be again.
class ChannelStore : public Table {
public:
    using Table::Table;

    std::optional<SecretBytes> load(const PeerDevice& device);
    void save(const PeerDevice& device, ByteView channels);
    void remove(const PeerDevice& device);
    std::vector<PeerDevice> devices();

    bool hasHandshake(ByteView channel);
    void addHandshake(ByteView channel);

    bool hasEnvelope(const protocol::EnvelopeHeader& header);
    void addEnvelope(const protocol::EnvelopeHeader& header, Day today);
    void forgetEnvelopesBefore(Day day);

private:
    Tag tagOf(const protocol::EnvelopeHeader& header) const;
};

} // namespace sotto::store
