#include "client/voice/media/key_ring.h"

namespace sotto::voice {
namespace {

/// The one in use, and those that may be announced during Transmitter::KeyOverlap.
constexpr std::size_t MostKeys = 5;
constexpr qint64 OldKeyBlocks = 1s / BlockTime;

} // namespace

bool KeyRing::add(const crypto::Provider& crypto, const VoiceKey& key) {
    if (has(key.id()))
        return false;
    m_keys.push_back({key.expand(crypto), key.expandForVideo(crypto)});
    if (m_keys.size() > MostKeys)
        m_keys.pop_front();
    return true;
}

bool KeyRing::has(std::uint64_t keyId) const {
    return std::ranges::any_of(m_keys, [keyId](const Key& key) {
        return key.sound.id() == keyId || key.video.camera.id() == keyId || key.video.screen.id() == keyId;
    });
}

std::optional<VoicePacket> KeyRing::openSound(std::uint64_t keyId, ByteView frame) {
    const auto key = std::ranges::find(m_keys, keyId, [](const Key& each) { return each.sound.id(); });
    const auto plaintext = key == m_keys.end() ? std::nullopt : key->sound.open(frame);
    auto packet = plaintext ? VoicePacket::parse(*plaintext) : std::nullopt;
    if (!packet)
        return std::nullopt;
    key->blocks += packet->blocks;
    if (key->blocks >= OldKeyBlocks)
        m_keys.erase(m_keys.begin(), key);
    return packet;
}

std::optional<QByteArray> KeyRing::openVideo(protocol::VideoKind kind, std::uint64_t keyId, ByteView frame) {
    const auto key =
        std::ranges::find(m_keys, keyId, [kind](const Key& each) { return each.video[kind].id(); });
    return key == m_keys.end() ? std::nullopt : key->video[kind].open(frame);
}

} // namespace sotto::voice
