#pragma once

#include "client/e2ee/channel.h"

namespace sotto::e2ee {

/// How far a channel has been written to.
struct ChannelEnd {
    ChannelId channel;
    Position end = 0;
};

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

    /// One side could not read an envelope on `broken`, and may have lost the other channels too. All but
    /// `sound` are retired: nothing more is sent on them, though what is under way can still be read.
    /// Returns false, and does nothing, if `broken` was retired already.
    bool noteFailure(const ChannelId& broken, const std::optional<ChannelId>& sound = std::nullopt);

    /// Records that `channel` has just been sent on. Returns the one that was before, if that was another.
    std::optional<ChannelEnd> noteSending(const Channel& channel);

    SecretBytes encode() const;
    static std::optional<ChannelSet> decode(ByteView encoded);

private:
    void retire(const ChannelId& id);
    bool isRetired(const ChannelId& id) const;

    /// Most recently used first.
    std::vector<Channel> m_channels;
    /// Oldest first. It may name channels that never existed here.
    std::vector<ChannelId> m_retired;
    ChannelEnd m_lastSent;
};

} // namespace sotto::e2ee
