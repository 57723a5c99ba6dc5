#pragma once

#include "common/base/literals.h"

#include <QMap>

#include <chrono>
#include <optional>

namespace sotto::server {

/// How to reach a PostgreSQL database.
struct PostgresAddress {
    /// By libpq's names, such as host, password and sslmode.
    QMap<QString, QString> parameters;
    /// How long one statement may take. The URL gives it as `call_timeout`.
    std::chrono::seconds callTimeout{30};

    /// Reads postgresql://USER:PASSWORD@HOST:PORT,HOST:PORT/NAME?KEY=VALUE&KEY=VALUE, in which every part
    /// but the scheme may be missing. It refuses a URL in which part of a password could pass for a name.
    static std::optional<PostgresAddress> parse(const QString& url);

    /// The hosts and the database's name, and so nothing secret.
    QString toString() const;
};

} // namespace sotto::server
