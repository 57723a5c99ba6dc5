#pragma once

#include <QString>

#include <span>

namespace sotto::server {

/// Numbers as the text of a PostgreSQL array.
QString arrayOf(std::span<const qint64> numbers);

} // namespace sotto::server
