#include "client/e2ee/channel_set.h"

#include "client/e2ee/limits.h"

#include <algorithm>

namespace sotto::e2ee {

Channel* ChannelSet::current() {
    const auto found =
        std::ranges::find_if(m_channels, [this](const Channel& channel) { return !isRetired(channel.id()); });
    return found == m_channels.end() ? nullptr : &*found;
}

Channel* ChannelSet::find(const ChannelId& id) {
    const auto found = std::ranges::find(m_channels, id, &Channel::id);
    return found == m_channels.end() ? nullptr : &*found;
}

void ChannelSet::add(Channel channel) {
    m_channels.insert(m_channels.begin(), std::move(channel));
    if (std::ssize(m_channels) > MaxChannels)
        m_channels.pop_back();
}

void ChannelSet::promote(const ChannelId& id) {
    const auto found = std::ranges::find(m_channels, id, &Channel::id);
    if (found != m_channels.end())
        std::rotate(m_channels.begin(), found, found + 1);
}

void ChannelSet::retire(const ChannelId& id) {
    if (isRetired(id))
        return;
    m_retired.push_back(id);
    if (std::ssize(m_retired) > MaxBrokenChannels) {
        // A channel that is still here must stay retired.
        m_retired.erase(std::ranges::find_if(m_retired, [this](const ChannelId& old) { return !find(old); }));
    }
}

bool ChannelSet::noteFailure(const ChannelId& broken, const std::optional<ChannelId>& sound) {
    if (isRetired(broken))
        return false;
    for (const Channel& channel : m_channels) {
        if (channel.id() != sound)
            retire(channel.id());
    }
    retire(broken);
    return true;
}

bool ChannelSet::isRetired(const ChannelId& id) const {
    return std::ranges::find(m_retired, id) != m_retired.end();
}

std::optional<ChannelEnd> ChannelSet::noteSending(const Channel& channel) {
    const ChannelEnd before = std::exchange(m_lastSent, {channel.id(), channel.sendPosition()});
    return before.end > 0 && before.channel != channel.id() ? std::optional(before) : std::nullopt;
}

SecretBytes ChannelSet::encode() const {
    SecretWriter writer(1024);
    writer.count(m_channels.size());
    for (const Channel& channel : m_channels)
        channel.writeTo(writer);
    writer.count(m_retired.size());
    for (const ChannelId& id : m_retired)
        writer.raw(id);
    return writer.raw(m_lastSent.channel).u64(m_lastSent.end).take();
}

std::optional<ChannelSet> ChannelSet::decode(ByteView encoded) {
    Reader reader(encoded);
    ChannelSet set;
    for (qsizetype left = reader.count(MaxChannels); left > 0; --left)
        set.m_channels.push_back(Channel::readFrom(reader));
    for (qsizetype left = reader.count(MaxBrokenChannels); left > 0; --left)
        set.m_retired.push_back(reader.fixed<ChannelId>());
    set.m_lastSent = {reader.fixed<ChannelId>(), reader.u64()};
    return reader.finished() ? std::optional(std::move(set)) : std::nullopt;
}

} // namespace sotto::e2ee
