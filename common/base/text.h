#pragma once

// The one way in which bytes from a file, a pipe or the environment become text.

#include "common/base/bytes.h"

#include <QString>

#include <optional>

namespace sotto {

/// Nothing unless `bytes` is valid UTF-8. A byte order mark is kept.
std::optional<QString> decodeUtf8(ByteView bytes);

/// The same, and nothing for a NUL, which only binary data and UTF-16 hold.
std::optional<QString> decodeText(ByteView bytes);

ByteView withoutByteOrderMark(ByteView bytes);

} // namespace sotto
