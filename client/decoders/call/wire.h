#pragma once

// sotto-call-decoder reads a frame's size as a std::uint32_t and then its VP8, again and again. For each it
// writes this header and the planes Y, U and V without gaps. It ends at the first frame that is broken.

#include <cstdint>

namespace sotto::decoders {

struct PlanesHeader {
    std::int32_t width = 0;
    std::int32_t height = 0;
};

} // namespace sotto::decoders
