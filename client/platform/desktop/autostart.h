#pragma once

#include "common/base/result.h"

namespace sotto::platform {

/// Whether the desktop starts this program with that profile when the user logs in.
bool startsAtLogin(const QString& profile);
/// Fails with FileUnwritable.
Result<> setStartsAtLogin(const QString& profile, bool starts);

} // namespace sotto::platform
