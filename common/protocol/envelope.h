#pragma once

#include "common/base/encoding.h"
#include "common/protocol/ids.h"

namespace sotto::protocol {

/// The start of an envelope: all that the server reads of it. The channel authenticates these bytes.
struct EnvelopeHeader {
    static constexpr std::uint8_t Version = 1;
    static constexpr qsizetype Size = 1 + EnvelopeId::Size + (2 * (AccountId::Size + 4));
    /// Where the sender's address lies in it.
    static constexpr qsizetype FromOffset = 1 + EnvelopeId::Size;
    static constexpr qsizetype AddressSize = AccountId::Size + 4;

    EnvelopeId id;
    DeviceAddress from;
    DeviceAddress to;

    void writeTo(Writer& writer) const;
    /// Nothing if `envelope` is too short, too long or of another version.
    static std::optional<EnvelopeHeader> parse(ByteView envelope);
};

} // namespace sotto::protocol
