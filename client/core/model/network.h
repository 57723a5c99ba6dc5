#pragma once

#include "client/core/model/types.h"
#include "common/crypto/provider.h"
#include "common/protocol/server_address.h"

#include <QHostAddress>
#include <QObject>

namespace sotto::core {

/// Certificates and key are DER. Without a certificate, the server allows joining only.
struct Credentials {
    QByteArray authority;
    QByteArray certificate;
    ByteView privateKey;
};

/// A private stream of bytes to the server. Its signals come from the event loop.
class Wire : public QObject {
    Q_OBJECT

public:
    virtual void write(const QByteArray& bytes) = 0;
    /// Appends what has come.
    virtual void readInto(QByteArray& input) = 0;
    /// The bytes that were written and are still in this process.
    virtual qint64 backlog() const = 0;
    /// Null behind a proxy, which nothing may go around.
    virtual QHostAddress peerAddress() const = 0;
    /// Sends what it can without waiting, and closes.
    virtual void hangUp() = 0;

Q_SIGNALS:
    /// The server is authentic.
    void secured();
    void readable();
    /// The backlog has shrunk.
    void wrote();
    /// `cause` is Unreachable, WrongServer, or about the proxy.
    void failed(const sotto::Error& cause);
};

/// How the server is reached: by tlsNetwork() in every program, and within the process in a simulation.
class Network {
public:
    virtual ~Network() = default;

    /// The wire is secured only if `credentials.authority`, and no other CA, vouches for the server.
    virtual std::unique_ptr<Wire> dial(const protocol::ServerAddress& address,
                                       const Credentials& credentials) const = 0;

    /// Takes the certificate whose SHA-256 is `hash`, or with zeros the last, from the chain at `address`,
    /// and sends nothing. That proves nothing about the server: only dial() does. Nothing is called once
    /// `owner` is gone.
    virtual void fetchAuthority(QObject& owner, const crypto::Provider& crypto,
                                const protocol::ServerAddress& address, const crypto::Digest& hash,
                                std::chrono::milliseconds timeout, Callback<QByteArray> done) const = 0;

    /// Whether any thread may dial. If not, transfers stay on the client's thread.
    virtual bool isThreadSafe() const = 0;
};

} // namespace sotto::core
