#pragma once

#include "common/base/literals.h"

#include <optional>
#include <vector>

namespace sotto::server {

/// How to reach one NATS server.
struct NatsAddress {
    QString host;
    int port = 0;
    /// A token, if there is no password.
    QString user;
    QString password;
    /// Refuse a server that does not prove, by TLS, that it is `host`.
    bool requiresTls = false;
    /// Paths of PEM files. Without an authority, the system's are trusted.
    QString authority;
    QString certificate;
    QString key;

    /// Reads nats://USER:PASSWORD@HOST:PORT and tls://USER:PASSWORD@HOST:PORT?ca=FILE&cert=FILE&key=FILE,
    /// with commas between several. Nothing unless all of them are well formed.
    static std::optional<std::vector<NatsAddress>> parse(const QString& urls);

    /// Host and port, and so nothing secret.
    QString toString() const;
};

} // namespace sotto::server
