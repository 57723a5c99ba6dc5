#include "client/voice/media/remote_video.h"

namespace sotto::voice {
namespace {

constexpr std::size_t MostAssemblies = 256;
constexpr qsizetype MostAssembledBytes = qsizetype{4} << 20;
/// Long enough for a lost piece to be sent again several times.
constexpr Tick RepairPatience = 700ms / BlockTime;
/// However wrong a frame's time is, it waits no longer for its sound.
constexpr Tick LongestHold = 500ms / BlockTime;
/// The sound waits for this share of the last frames, less a lead that nobody notices.
constexpr std::size_t JudgedFrames = 100;
constexpr std::size_t KeptUpPercent = 97;
constexpr Tick HarmlessLead = 50ms / BlockTime;

} // namespace

void RemoteVideo::receive(const protocol::VideoPiece& piece, Tick now) {
    if (m_played && piece.frame <= *m_played)
        return;
    const bool wasIdle = m_assemblies.empty() && m_base && !m_hasDropped;
    Assembly& assembly = m_assemblies.try_emplace(piece.frame, Assembly{.count = piece.count}).first->second;
    if (piece.count != assembly.count || !assembly.pieces.emplace(piece.index, piece.bytes).second)
        return;
    assembly.size += piece.bytes.size();
    m_size += piece.bytes.size();
    if (wasIdle || piece.isKey || (m_base && piece.frame == m_assemblies.begin()->first))
        m_lastProgress = now;
    if (assembly.pieces.size() == assembly.count) {
        assembly.sealed.reserve(assembly.size);
        for (auto& [index, bytes] : assembly.pieces)
            assembly.sealed += std::exchange(bytes, {});
        assembly.completed = now;
    }
    while (m_assemblies.size() > MostAssemblies || m_size > MostAssembledBytes)
        drop(m_assemblies.begin());
}

RemoteVideo::Assemblies::iterator RemoteVideo::drop(Assemblies::iterator assembly) {
    m_hasDropped = true;
    m_size -= assembly->second.size;
    return m_assemblies.erase(assembly);
}

bool RemoteVideo::open(std::uint32_t number, Assembly& assembly, KeyRing& keys) {
    Reader reader(assembly.sealed);
    const auto header = protocol::SFrameHeader::read(reader);
    if (!header || header->counter != number)
        return false;
    if (!keys.has(header->keyId))
        return true;
    const auto plaintext = keys.openVideo(m_kind, header->keyId, std::exchange(assembly.sealed, {}));
    assembly.frame = plaintext ? VideoFrame::parse(*plaintext) : std::nullopt;
    if (!assembly.frame || assembly.frame->kind != m_kind)
        return false;
    noteTransit(assembly.completed - assembly.frame->time / BlockTime);
    return true;
}

void RemoteVideo::noteTransit(Tick transit) {
    m_transits.push_back(transit);
    if (m_transits.size() > JudgedFrames)
        m_transits.pop_front();
    std::vector<Tick> sorted(m_transits.begin(), m_transits.end());
    const auto place =
        sorted.begin() + static_cast<std::ptrdiff_t>((sorted.size() - 1) * KeptUpPercent / 100);
    std::ranges::nth_element(sorted, place);
    m_delayNeeded = *place - HarmlessLead;
}

std::optional<VideoFrame> RemoteVideo::next(RemoteVoice& voice, Tick now) {
    for (auto each = m_assemblies.begin(); each != m_assemblies.end();) {
        const bool isSound = each->second.sealed.isEmpty() || open(each->first, each->second, voice.keys());
        each = isSound ? std::next(each) : drop(each);
    }
    const auto found = std::ranges::find_if(m_assemblies, [this](const auto& each) {
        const std::optional<VideoFrame>& frame = each.second.frame;
        return frame && (frame->isKey || frame->reference == m_base);
    });
    if (found == m_assemblies.end())
        return std::nullopt;
    m_lastProgress = now;
    const auto time = found->second.frame.value().time;
    if (time / BlockTime + voice.timing().delay() > now && now - found->second.completed < LongestHold)
        return std::nullopt;

    std::optional<VideoFrame> frame = std::move(found->second.frame);
    m_played = found->first;
    if (!frame.value().isExtra)
        m_base = m_played;
    while (!m_assemblies.empty() && m_assemblies.begin()->first <= m_played)
        drop(m_assemblies.begin());
    m_hasDropped = false;
    return frame;
}

bool RemoteVideo::needsKey(Tick now) const {
    return (!m_base || m_hasDropped || !m_assemblies.empty()) && now - m_lastProgress > RepairPatience;
}

void RemoteVideo::restart(Tick now) {
    m_base.reset();
    m_lastProgress = now - RepairPatience;
}

} // namespace sotto::voice
