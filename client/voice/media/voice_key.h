#pragma once

#include "client/e2ee/sframe.h"
#include "client/voice/sound/samples.h"
#include "common/protocol/video.h"

namespace sotto::voice {

using BaseKey = Secret<32, struct VoiceBaseKeyRole>;

/// One generation of one device's key in one call. It is never stored.
struct VoiceKey {
    protocol::CallId call;
    protocol::VoiceSource source = 0;
    std::uint16_t generation = 0;
    BaseKey secret;

    std::uint64_t id() const { return protocol::voiceKeyId(source, generation); }
    e2ee::SFrameKey expand(const crypto::Provider& crypto) const {
        return {crypto, id(), secret.view(), call};
    }
    /// SFrame derives another key for another id. Each kind has its own, or a camera's many frames would push
    /// a screen's slow one out of the replay window.
    protocol::ByKind<e2ee::SFrameKey> expandForVideo(const crypto::Provider& crypto) const {
        return {{crypto, id() | std::uint64_t{1} << 48U, secret.view(), call},
                {crypto, id() | std::uint64_t{1} << 49U, secret.view(), call}};
    }
};

/// What a frame holds.
struct VoicePacket {
    bool muted = false;
    Loudness loudness = 0;
    QByteArray opus;
    /// 1 or BlocksPerFrame.
    int blocks = BlocksPerFrame;
    /// The video that the sender has to offer.
    protocol::ByKind<bool> offers;

    QByteArray encode() const {
        const int flags =
            (muted ? 1 : 0) | (blocks == 1 ? 2 : 0) | (offers.camera ? 4 : 0) | (offers.screen ? 8 : 0);
        return Writer().u8(static_cast<std::uint8_t>(flags)).u8(loudness).raw(opus).take();
    }

    static std::optional<VoicePacket> parse(ByteView plaintext) {
        Reader reader(plaintext);
        const std::bitset<8> flags(reader.u8());
        VoicePacket packet{flags[0],
                           std::min<Loudness>(reader.u8(), 100),
                           reader.rest().toByteArray(),
                           flags[1] ? 1 : BlocksPerFrame,
                           {flags[2], flags[3]}};
        return packet.opus.isEmpty() ? std::nullopt : std::optional(std::move(packet));
    }
};

} // namespace sotto::voice
