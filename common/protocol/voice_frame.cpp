#include "common/protocol/voice_frame.h"

#include <bit>

namespace sotto::protocol {
namespace {

/// Set in a half of the first byte whose other three bits are a length less one, and not the value itself.
constexpr unsigned ExtendedField = 0b1000;

unsigned extensionSize(std::uint64_t value) {
    return value < ExtendedField ? 0 : (static_cast<unsigned>(std::bit_width(value)) + 7) / 8;
}

unsigned halfByteFor(std::uint64_t value) {
    return value < ExtendedField ? static_cast<unsigned>(value) : ExtendedField | (extensionSize(value) - 1);
}

std::uint64_t readHeaderField(Reader& reader, unsigned halfByte) {
    if (halfByte < ExtendedField)
        return halfByte;
    std::uint64_t value = 0;
    for (const char byte : reader.raw(halfByte - ExtendedField + 1))
        value = value << 8U | static_cast<std::uint8_t>(byte);
    return value;
}

} // namespace

void SFrameHeader::write(Writer& writer) const {
    writer.u8(static_cast<std::uint8_t>(halfByteFor(keyId) << 4U | halfByteFor(counter)));
    for (const std::uint64_t value : {keyId, counter}) {
        for (unsigned left = extensionSize(value); left > 0; --left)
            writer.u8(static_cast<std::uint8_t>(value >> (8 * (left - 1))));
    }
}

std::optional<SFrameHeader> SFrameHeader::read(Reader& reader) {
    const unsigned first = reader.u8();
    const SFrameHeader header{readHeaderField(reader, first >> 4U), readHeaderField(reader, first & 0xFU)};
    return reader.ok() ? std::optional(header) : std::nullopt;
}

bool ReplayWindow::isFresh(std::uint64_t counter) const {
    return counter > m_highest || (m_highest - counter < Size && !m_seen.test(m_highest - counter));
}

void ReplayWindow::mark(std::uint64_t counter) {
    if (counter > m_highest) {
        m_seen <<= std::min(counter - m_highest, Size);
        m_highest = counter;
    }
    m_seen.set(m_highest - counter);
}

} // namespace sotto::protocol
