#pragma once

// What anyone can read of a sealed voice frame.

#include "common/base/encoding.h"

#include <bitset>

namespace sotto::protocol {

/// The header of RFC 9605, section 4.3.
struct SFrameHeader {
    std::uint64_t keyId = 0;
    std::uint64_t counter = 0;

    void write(Writer& writer) const;
    static std::optional<SFrameHeader> read(Reader& reader);

    bool operator==(const SFrameHeader&) const = default;
};

/// Lets each counter through once, in any order within the window.
class ReplayWindow {
public:
    /// Over two seconds of one sender's frames.
    static constexpr std::uint64_t Size = 256;

    bool isFresh(std::uint64_t counter) const;
    /// For a fresh counter, once what carries it has been authenticated.
    void mark(std::uint64_t counter);

private:
    std::uint64_t m_highest = 0;
    /// Bit n stands for m_highest - n.
    std::bitset<Size> m_seen;
};

} // namespace sotto::protocol
