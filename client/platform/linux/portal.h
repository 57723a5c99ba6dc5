#pragma once

#include "common/base/literals.h"

namespace sotto::platform {

inline constexpr auto PortalService = "org.freedesktop.portal.Desktop"_L1;
inline constexpr auto PortalPath = "/org/freedesktop/portal/desktop"_L1;

} // namespace sotto::platform
