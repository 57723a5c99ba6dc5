#pragma once

#include "client/e2ee/sframe.h"
#include "client/voice/sound/samples.h"
#include "common/protocol/voice.h"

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
};

/// What a frame holds.
struct VoicePacket {
    bool muted = false;
    Loudness loudness = 0;
    QByteArray opus;

    QByteArray encode() const { return Writer().flag(muted).u8(loudness).raw(opus).take(); }

    static std::optional<VoicePacket> parse(ByteView plaintext) {
        Reader reader(plaintext);
        VoicePacket packet{(reader.u8() & 1U) != 0, std::min<Loudness>(reader.u8(), 100),
                           reader.rest().toByteArray()};
        return packet.opus.isEmpty() ? std::nullopt : std::optional(std::move(packet));
    }
};

} // namespace sotto::voice
