#pragma once

#include "client/core/outbound/channels.h"

namespace sotto::core {

/// Opens an envelope that Sotto 0.1 sealed, unless its device has used suite 2 since. A failure changes
/// nothing.
std::optional<SecretBytes> openSuite1(store::Transaction<store::ChannelStore> tx, const Context& context,
                                      Channels& channels, const store::Peer& sender,
                                      const protocol::DeviceRecord& device,
                                      const e2ee::ChannelEnvelope& envelope);

} // namespace sotto::core
