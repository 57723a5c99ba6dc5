#pragma once

// Takes out of a picture all that is not needed to show it. Nothing is decoded, so no pixel changes. Each
// format copies only the parts that it knows: whatever is new, private or appended stays behind.

#include "common/base/bytes.h"

#include <optional>

namespace sotto::pictures {

/// How much of a file's start isPicture() looks at.
inline constexpr qsizetype SignatureSize = 64;
/// A picture is cleaned in memory.
inline constexpr qint64 LargestCleaned = qint64{256} * 1024 * 1024;

/// Of any format, also one that cannot be cleaned, such as a camera's raw file.
bool isPicture(ByteView start);

/// Keeps the orientation, the colours and an animation. Nothing if the picture is damaged, or of a kind or
/// variant that cannot be cleaned.
std::optional<QByteArray> withoutMetadata(ByteView picture);

/// As Exif counts, from 1 for upright. Those from this one on turn a picture on its side.
inline constexpr int FirstSideways = 5;
int orientationOfPng(ByteView picture);

/// Whether this block of Exif turns a picture on its side.
bool turnsSideways(ByteView exif);

} // namespace sotto::pictures
