#pragma once

#include "common/base/literals.h"

#include <QMap>

#include <optional>

namespace sotto::sql {

/// How to reach a PostgreSQL database.
struct PostgresAddress {
    /// By libpq's names, such as host, password and sslmode.
    QMap<QString, QString> parameters;

    /// Reads postgresql://USER:PASSWORD@HOST:PORT,HOST:PORT/NAME?KEY=VALUE&KEY=VALUE, in which every part
    /// but the scheme may be missing. It refuses a URL in which part of a password could pass for a name.
    static std::optional<PostgresAddress> parse(const QString& url);

    /// The hosts and the database's name, and so nothing secret.
    QString toString() const;
};

} // namespace sotto::sql
