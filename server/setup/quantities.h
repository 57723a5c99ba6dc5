#pragma once

#include "common/base/literals.h"

#include <optional>

namespace sotto::server {

/// A positive whole number and one of s, m, h and d, as in 90m. At most a hundred years.
std::optional<std::chrono::seconds> parseDuration(const QString& text);
/// A positive whole number and one of K, M, G and T, which may be followed by B or iB and are powers of
/// 1,024.
std::optional<qint64> parseSize(const QString& text);
std::optional<qint64> parseCount(const QString& text);

QString formatSize(qint64 bytes);

} // namespace sotto::server
