#pragma once

#include "common/base/result.h"

namespace sotto::platform {

/// Whether the desktop starts this program with that profile when the user logs in.
bool startsAtLogin(const QString& profile);
/// Fails with FileUnwritable.
Result<> setStartsAtLogin(const QString& profile, bool starts);

/// Puts a program that was only unpacked into the user's menu, as the handler of sotto:// links. One that was
/// installed has its entry already.
void addMenuEntry();

} // namespace sotto::platform
