#pragma once

#include "client/e2ee/channel.h"

namespace sotto::e2ee {

/// The few channels to one peer device, as in Sesame: the one that last opened or brought a message is used
/// for sending, so two sides that open one each soon settle on the same.
class ChannelSet {
public:
    /// The channel to send on, if there is one.
    Channel* current();
    Channel* find(const ChannelId& id);

    /// Puts `channel` first, and drops the least recently used beyond MaxChannels.
    void add(Channel channel);
    void promote(const ChannelId& id);

    /// Nothing more is sent on this channel. What is under way on it can still be read.
    void retire(const ChannelId& id);
    /// An envelope on `id` could not be read. The first time, that retires every other channel too, since the
    /// other side may have lost them.
    void noteFailure(const ChannelId& id);

    SecretBytes encode() const;
    static std::optional<ChannelSet> decode(ByteView encoded);

private:
    bool isRetired(const ChannelId& id) const;

    /// Most recently used first.
    std::vector<Channel> m_channels;
    /// Oldest first. It may name channels that never existed here.
    std::vector<ChannelId> m_retired;
};

} // namespace sotto::e2ee
