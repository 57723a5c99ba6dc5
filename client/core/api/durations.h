#pragma once

#include "common/base/result.h"

#include <chrono>

namespace sotto::core {

/// As "90s", "5m", "8h" or "7d".
QString formatDuration(std::chrono::seconds duration);
/// Reads that, a bare number of seconds, "w" for weeks, or "off". Fails with BadTimer.
Result<std::chrono::seconds> parseDuration(const QString& text);

} // namespace sotto::core
