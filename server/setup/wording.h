#pragma once

#include "common/base/literals.h"
#include "common/base/result.h"

namespace sotto::server {

/// A failure that is already worded for an admin: the cause, then what to do.
inline Error refusal(QString line) {
    return {ErrorCode::Refused, std::move(line)};
}

/// Wrong usage, worded like a refusal.
inline Error misuse(QString line) {
    return {ErrorCode::Malformed, std::move(line)};
}

inline Error cannotWrite(const QString& target, const QString& reason) {
    return refusal(u"Cannot write %1: %2. Check that folder, and its free space."_s.arg(target, reason));
}

/// Words a failure of the database at `path`. Refusals pass through.
Error storageRefusal(const Error& error, const QString& path);

/// `remove` gives the same answers whether or not a server runs.
Error removalRefusal(const Error& error, const QString& name, bool isNode);

/// One line on standard output, flushed.
void printLine(const QString& line);
/// One line on standard error, with control characters made visible and without a service's URL.
void printError(const QString& line);

/// Sends the log to standard error: with priorities under journald, and with times elsewhere.
void setUpLog();

} // namespace sotto::server
