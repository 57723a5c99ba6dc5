#pragma once

#include "common/base/bytes.h"
#include "common/base/result.h"
#include "server/cluster/nats_address.h"

#include <QByteArrayList>

#include <functional>
#include <memory>
#include <span>

namespace sotto::server {

/// One connection to NATS. Once broken it stays so. Its calls may block for seconds.
class NatsConnection {
public:
    /// Called on a thread of the library, and never after the connection has been destroyed.
    using Receiver = std::function<void(ByteView message)>;

    /// Takes the first of `servers` that answers. Fails with Unreachable, and a reason that holds no secret.
    /// It does not receive what it publishes itself.
    static Result<std::unique_ptr<NatsConnection>> open(std::span<const NatsAddress> servers,
                                                        const QByteArrayList& subjects = {},
                                                        const Receiver& receiver = {});
    NatsConnection(const NatsConnection&) = delete;
    NatsConnection& operator=(const NatsConnection&) = delete;
    ~NatsConnection();

    bool isOpen() const;
    /// False if the connection has broken.
    [[nodiscard]] bool publish(const QByteArray& subject, ByteView message);

private:
    struct Handles;

    NatsConnection();
    Result<> connect(const NatsAddress& server, const QByteArrayList& subjects);

    std::unique_ptr<Handles> m_handles;
};

} // namespace sotto::server
