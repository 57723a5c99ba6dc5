#pragma once

// What stands behind metadata.h. Each function takes a whole file that has its format's signature.

#include "common/base/bytes.h"

#include <optional>

namespace sotto::pictures {

std::optional<QByteArray> cleanJpeg(ByteView picture);
std::optional<QByteArray> cleanPng(ByteView picture);
std::optional<QByteArray> cleanGif(ByteView picture);
std::optional<QByteArray> cleanWebp(ByteView picture);
std::optional<QByteArray> cleanTiff(ByteView picture);
std::optional<QByteArray> cleanHeif(ByteView picture);

/// Exif's number, from 1 for upright to 8. `exif` may start with the label that JPEG gives it.
int orientationIn(ByteView exif);
/// A block of Exif with nothing but the orientation of `exif`. Empty for an upright picture.
QByteArray onlyOrientation(ByteView exif);

/// An ICC profile with its colours, and without the names, dates and serial numbers of whatever made it. It
/// is never larger than `profile`. Empty if that is damaged.
QByteArray onlyColours(ByteView profile);

/// Whether `name` is one of `names`, which have four letters each and a space between them.
bool isAmong(ByteView name, ByteView names);

/// Nothing unless all of that range is inside `whole`.
std::optional<ByteView> rangeOf(ByteView whole, quint64 offset, quint64 size);

} // namespace sotto::pictures
