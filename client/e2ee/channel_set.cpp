#include "client/e2ee/channel_set.h"

#include "client/e2ee/limits.h"

#include <algorithm>

namespace sotto::e2ee {

namespace {

/// What Sotto 0.1 stored begins with a zero.
constexpr std::uint8_t ChannelSetVersion = 2;

} // namespace

std::vector<ChannelSet::Entry>::iterator ChannelSet::entryOf(const ChannelId& id) {
    return std::ranges::find_if(m_entries, [&](const Entry& entry) { return entry.channel.id() == id; });
}

Channel* ChannelSet::current() {
    const auto found = std::ranges::find_if(
        m_entries, [this](const Entry& entry) { return !isRetired(entry.channel.id()); });
    return found == m_entries.end() ? nullptr : &found->channel;
}

Channel* ChannelSet::find(const ChannelId& id) {
    const auto found = entryOf(id);
    return found == m_entries.end() ? nullptr : &found->channel;
}

std::vector<ChannelEnd> ChannelSet::readEnds() const {
    std::vector<ChannelEnd> ends;
    ends.reserve(m_entries.size());
    for (const Entry& entry : m_entries)
        ends.push_back({entry.channel.id(), entry.channel.receivePosition()});
    return ends;
}

void ChannelSet::add(Channel channel) {
    m_entries.insert(m_entries.begin(), {std::move(channel)});
    if (std::ssize(m_entries) > MaxChannels)
        m_entries.pop_back();
}

void ChannelSet::promote(const ChannelId& id, Position position) {
    if (const auto found = entryOf(id); found != m_entries.end()) {
        // A late message does not show that the other side has come back.
        if (position < found->leftAt)
            return;
        found->leftAt = 0;
        found->timer = {};
        std::rotate(m_entries.begin(), found, found + 1);
    }
}

void ChannelSet::noteLeft(const ChannelEnd& left) {
    if (const auto found = entryOf(left.channel);
        found != m_entries.end() && left.end >= found->channel.receivePosition())
        found->leftAt = left.end;
}

bool ChannelSet::age(WallTime now, std::chrono::milliseconds limit) {
    bool hasChanged = m_suite1.size() > 0;
    if (hasChanged && m_suite1Timer.hasRunOut(now, limit))
        m_suite1 = {};
    const Channel* sending = current();
    const ChannelId kept = sending != nullptr ? sending->id() : ChannelId();
    std::erase_if(m_entries, [&](Entry& entry) {
        const bool isSpent =
            entry.channel.id() != kept && (entry.leftAt > 0 || isRetired(entry.channel.id()));
        hasChanged = entry.channel.ageSkippedKeys(now, limit) || isSpent || hasChanged;
        return isSpent && entry.timer.hasRunOut(now, limit);
    });
    return hasChanged;
}

void ChannelSet::noteHeard(WallTime written) {
    m_lastHeard = std::max(written, WallTime(1));
    m_suite1 = {};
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
    for (const Entry& entry : m_entries) {
        if (entry.channel.id() != sound)
            retire(entry.channel.id());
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
    writer.u8(ChannelSetVersion).count(m_entries.size());
    for (const Entry& entry : m_entries) {
        entry.channel.writeTo(writer);
        writer.u64(entry.leftAt).u64(entry.timer.since.count());
    }
    writer.count(m_retired.size());
    for (const ChannelId& id : m_retired)
        writer.raw(id);
    writer.raw(m_lastSent.channel).u64(m_lastSent.end).u64(m_lastHeard.count());
    return writer.bytes(m_suite1.view()).u64(m_suite1Timer.since.count()).take();
}

std::optional<ChannelSet> ChannelSet::decode(ByteView encoded) {
    Reader reader(encoded);
    ChannelSet set;
    if (reader.u8() != ChannelSetVersion) {
        set.m_suite1 = SecretBytes(encoded);
        return set;
    }
    for (qsizetype left = reader.count(MaxChannels); left > 0; --left)
        set.m_entries.push_back({Channel::readFrom(reader), reader.u64(), {WallTime(reader.u64())}});
    for (qsizetype left = reader.count(MaxBrokenChannels); left > 0; --left)
        set.m_retired.push_back(reader.fixed<ChannelId>());
    set.m_lastSent = {reader.fixed<ChannelId>(), reader.u64()};
    set.m_lastHeard = WallTime(reader.u64());
    set.m_suite1 = SecretBytes(reader.bytes());
    set.m_suite1Timer = {WallTime(reader.u64())};
    return reader.finished() ? std::optional(std::move(set)) : std::nullopt;
}

} // namespace sotto::e2ee
