#pragma once

#include "common/base/bytes.h"

namespace sotto::server {

/// What routing sees of a connection. No call comes back into routing before it returns.
class Link {
public:
    virtual ~Link() = default;

    virtual void send(ByteView frame) = 0;
    virtual qsizetype unsentBytes() const = 0;
    /// Session::acceptsInput() may have turned true.
    virtual void resume() = 0;
    /// Passes on no more frames. Router::closed() follows.
    virtual void close() = 0;

    /// The PKCS#1 RSA key that the peer proved it holds. Empty if it showed none.
    virtual QByteArray peerKey() const = 0;
    /// Whether this server's CA certified that key for a client.
    virtual bool peerIsCertified() const = 0;
};

} // namespace sotto::server
