#pragma once

#include "profiling/relay/tls_client.h"
#include "tests/support/server_process.h"

#include <map>

namespace sotto::test {

/// A real server on a copy of one release's sample data, and a connection for each name that speaks to it.
/// A name with a sample profile has that device's certificate. Failures throw.
class WireSession {
public:
    explicit WireSession(QString samples);

    void send(const QString& name, ByteView frame);
    /// The next whole frame, or nothing if none comes in time.
    std::optional<QByteArray> receive(const QString& name, std::chrono::milliseconds patience);

private:
    bench::TlsClient& connectionOf(const QString& name);

    QString m_samples;
    ServerProcess m_server;
    std::map<QString, bench::TlsClient> m_connections;
};

} // namespace sotto::test
