#pragma once

#include <QString>

namespace sotto::bench {

/// The yardstick for file transfers: one thread reads `from` and writes it to a TLS 1.3 connection on
/// loopback, and another reads that, writes `to` and syncs it. Nothing but OpenSSL and blocking calls.
void pipeThroughTls(const QString& from, const QString& to);

} // namespace sotto::bench
