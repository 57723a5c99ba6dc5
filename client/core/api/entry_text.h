#pragma once

// An entry for scripts and exports.

#include "client/core/api/types.h"

#include <QJsonObject>

namespace sotto::core {

/// The fields that docs/users/cli.md lists.
QJsonObject toJson(const Entry& entry);

/// The user name, and a warning if that also stands for another account.
QString authorOf(const Entry& entry);

/// What its author did, such as "left the group"; empty for a plain message.
QString actionOf(const Entry& entry);

/// Its text as it was typed, with a file's caption or a poll's options below.
QString fullText(const Entry& entry);

} // namespace sotto::core
