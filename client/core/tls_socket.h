#pragma once

#include "client/core/types.h"
#include "common/crypto/provider.h"
#include "common/protocol/server_address.h"

#include <QSslSocket>

namespace sotto::core {

/// Certificates and key are DER. Without a certificate, the server allows joining only.
struct Credentials {
    QByteArray authority;
    QByteArray certificate;
    ByteView privateKey;
};

/// Starts a TLS 1.3 connection that succeeds only if `credentials.authority`, and no other CA, vouches for
/// the server.
void connectVerified(QSslSocket& socket, const protocol::ServerAddress& address,
                     const Credentials& credentials);

/// What an error of a socket that was connecting to `address` means.
Error connectionError(const QSslSocket& socket, const protocol::ServerAddress& address);

/// Takes the certificate whose SHA-256 is `hash` from the chain at `address`, and sends nothing. That proves
/// nothing about the server: only connectVerified() does. Nothing is called once `owner` is gone.
void fetchAuthority(QObject& owner, const crypto::Provider& crypto, const protocol::ServerAddress& address,
                    const crypto::Digest& hash, std::chrono::milliseconds timeout, Callback<QByteArray> done);

} // namespace sotto::core
