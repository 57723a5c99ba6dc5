#pragma once

// How admin commands reach a running server: one line of JSON each way, over a Unix socket that only the data
// folder's owner can open. Nothing of this is on the network.

#include "server/setup/data_folder.h"

#include <QJsonObject>
#include <QLocalServer>

namespace sotto::server {

class ControlServer {
public:
    using Reply = std::function<void(const QJsonObject&)>;
    /// Calls `reply` once, then or later. A reply with `error` is a refusal.
    using Handler = std::function<void(const QJsonObject& command, const Reply& reply)>;

    explicit ControlServer(Handler handler);

    /// `folder` is locked, and outlives this object.
    Result<> listen(DataFolder& folder);

private:
    void serve(QLocalSocket* socket);

    Handler m_handler;
    QLocalServer m_server;
};

/// The reply of the server that runs on `folder`, or nothing if none does. Blocks. Fails with Unreachable if
/// the server stays silent.
Result<std::optional<QJsonObject>> askServer(DataFolder& folder, const QJsonObject& command);

} // namespace sotto::server
