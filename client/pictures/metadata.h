#pragma once

// Takes out of a picture all that is not needed to show it. Nothing is decoded, so no pixel changes. Each
// format copies only the parts that it knows: whatever is new, private or appended stays behind.

#include "common/base/bytes.h"

#include <optional>

namespace sotto::pictures {

/// How much of a file's start kindOf() looks at.
inline constexpr qsizetype SignatureSize = 64;
/// A picture is cleaned in memory.
inline constexpr qint64 LargestCleaned = qint64{256} * 1024 * 1024;

enum class Kind : std::uint8_t {
    NoPicture,
    /// JPEG, PNG, GIF, WebP, TIFF, HEIC or AVIF.
    Cleanable,
    /// Such as a camera's raw file.
    Uncleanable,
};

Kind kindOf(ByteView start);

/// Keeps the orientation, the colours and an animation. Nothing if the picture is damaged, or of a kind or
/// variant that cannot be cleaned.
std::optional<QByteArray> withoutMetadata(ByteView picture);

/// Whether this block of Exif turns a picture on its side.
bool turnsSideways(ByteView exif);

} // namespace sotto::pictures
