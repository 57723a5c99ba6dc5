#pragma once

#include <QtGlobal>

namespace sotto::platform {

/// From now on this process can compute, in that much memory, and use its standard input and output. It can
/// change no file, and neither start nor reach another process. On Linux it also opens no file, reaches no
/// network and ends with its parent. False if the system cannot promise that.
[[nodiscard]] bool confine(qint64 memory);

} // namespace sotto::platform
