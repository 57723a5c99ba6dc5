#pragma once

// Notices that are never stored, such as typing. They use a channel's transient key and leave its ratchet
// alone, so one that is dropped leaves no gap and one that is sent needs no write to disk.

#include "client/e2ee/channel_set.h"
#include "client/e2ee/message.h"

namespace sotto::e2ee {

struct TypingNotice {
    std::optional<GroupId> group;
    WallTime time{};
};

QByteArray sealTyping(Cipher& cipher, const Channel& channel, const protocol::EnvelopeHeader& addresses,
                      const TypingNotice& notice);
/// Nothing unless it is authentic, and no message that was sent after it has been read.
std::optional<TypingNotice> openTyping(Cipher& cipher, ChannelSet& channels, ByteView envelope);

} // namespace sotto::e2ee
