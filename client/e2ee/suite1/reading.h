#pragma once

// Reads the envelopes that Sotto 0.1 sealed and that still wait in a mailbox. Nothing here can seal one.

#include "client/e2ee/channel_set.h"

namespace sotto::e2ee::suite1 {

std::optional<ChannelEnvelope> parseEnvelope(ByteView envelope);

/// The channels in ChannelSet::suite1(). What it encodes to can take that place.
ChannelSet decodeChannels(ByteView stored);

std::optional<Handshake> parseHandshake(ByteView encoded);
Result<Agreement> respond(const crypto::Provider& crypto, const LocalDevice& us, const RemoteDevice& them,
                          ByteView handshake, const PrekeySecrets& secrets);

} // namespace sotto::e2ee::suite1
