#pragma once

#include "common/base/result.h"

namespace sotto::protocol {

/// The lower-case form of a name as someone typed it, without the spaces around it.
/// Fails with NameEmpty, NameTooLong or NameCharacter.
Result<QString> normalizeUserName(const QString& typed);

/// Whether `name` is in the form that normalizeUserName() gives. Only that form goes over the wire.
bool isUserName(const QString& name);

} // namespace sotto::protocol
