#pragma once

// The requests of docs/developers/protocol/devices.md.

#include "common/base/encoding.h"
#include "common/crypto/types.h"

namespace sotto::protocol {

namespace op {
inline constexpr auto LinkOpen = "link_open"_L1;
inline constexpr auto LinkPut = "link_put"_L1;
inline constexpr auto LinkGet = "link_get"_L1;
inline constexpr auto LinkClose = "link_close"_L1;
inline constexpr auto Challenge = "challenge"_L1;
inline constexpr auto Restore = "restore"_L1;
} // namespace op

using LinkSlotId = FixedBytes<16, struct LinkSlotRole>;
inline constexpr int LinkSteps = 5;
inline constexpr qsizetype MaxLinkNoteSize = qsizetype{32} * 1024;
/// From a slot's opening, or from its last note.
inline constexpr auto LinkSlotLifetime = 1h;

using RestoreChallenge = FixedBytes<32, struct RestoreChallengeRole>;
inline constexpr ByteView RestoreProofLabel("Sotto restore proof");

inline QByteArray restoreProofBody(const crypto::Digest& authority, ByteView challenge) {
    return Writer().raw(authority).bytes(challenge).take();
}

} // namespace sotto::protocol
