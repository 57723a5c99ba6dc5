// The names and titles that people choose.
#pragma once

#include "common/base/result.h"

namespace sotto::text {

/// It has nothing but spaces and characters that are not drawn.
bool isBlank(QStringView name);

/// The same for names that a reader could take for each other (UTS #39), whatever their case and spacing.
QString lookOf(QStringView name);

/// Up to two, for an avatar, with the marks that belong to them.
QString initialsOf(QStringView name);

/// As protocol::normalizeUserName(), for a name that is being chosen. If a user name can be made of what was
/// typed, such as "edith.muller" of "Edith Müller", it fails with NameUnfit and that.
Result<QString> newUserName(const QString& typed);

} // namespace sotto::text
