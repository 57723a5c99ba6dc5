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

    /// How far each channel has been read.
    std::vector<ChannelEnd> readEnds() const;

    /// Puts `channel` first, and drops the least recently used beyond MaxChannels.
    void add(Channel channel);
    /// The message at `position` has been read on it.
    void promote(const ChannelId& id, Position position = 0);

    /// One side could not read an envelope on `broken`, and may have lost the other channels too. All but
    /// `sound` are retired: nothing more is sent on them, though what is under way can still be read.
    /// Returns false, and does nothing, if `broken` was retired already.
    bool noteFailure(const ChannelId& broken, const std::optional<ChannelId>& sound = std::nullopt);

    /// Records that `channel` has just been sent on. Returns the one that was before, if that was another.
    std::optional<ChannelEnd> noteSending(const Channel& channel);

    /// The other side says that it has stopped sending on that channel.
    void noteLeft(const ChannelEnd& left);
    /// Erases the skipped keys, and the channels that are retired or left, that were so already at a call
    /// `limit` ago. Returns whether the set may have changed.
    bool age(WallTime now, std::chrono::milliseconds limit);

    /// By the other device's clock, when it wrote the last message that was read. Zero until one has been.
    WallTime lastHeard() const { return m_lastHeard; }
    /// From now on, the device is not read under suite 1.
    void noteHeard(WallTime written);
    /// What Sotto 0.1 stored for this device. Only client/e2ee/suite1 reads it, and it goes as a retired
    /// channel does.
    SecretBytes& suite1() { return m_suite1; }

    SecretBytes encode() const;
    static std::optional<ChannelSet> decode(ByteView encoded);

private:
    void retire(const ChannelId& id);
    bool isRetired(const ChannelId& id) const;

    struct Entry {
        Channel channel;
        /// Where the other side has left it, or zero.
        Position leftAt = 0;
        ErasureTimer timer;
    };

    std::vector<Entry>::iterator entryOf(const ChannelId& id);

    /// Most recently used first.
    std::vector<Entry> m_entries;
    /// Oldest first. It may name channels that never existed here.
    std::vector<ChannelId> m_retired;
    ChannelEnd m_lastSent;
    WallTime m_lastHeard{};
    SecretBytes m_suite1;
    ErasureTimer m_suite1Timer;
};

} // namespace sotto::e2ee
