#include "common/protocol/envelope.h"

#include "common/protocol/limits.h"

namespace sotto::protocol {

void EnvelopeHeader::writeTo(Writer& writer) const {
    writer.u8(Version).raw(id).raw(from.account).u32(from.device).raw(to.account).u32(to.device);
}

std::optional<EnvelopeHeader> EnvelopeHeader::parse(ByteView envelope) {
    Reader reader(envelope);
    if (envelope.size() < Size || envelope.size() > MaxEnvelopeSize || reader.u8() != Version)
        return std::nullopt;
    return EnvelopeHeader{reader.fixed<EnvelopeId>(),
                          {reader.fixed<AccountId>(), reader.u32()},
                          {reader.fixed<AccountId>(), reader.u32()}};
}

} // namespace sotto::protocol
