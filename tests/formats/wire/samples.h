#pragma once

// Each folder here holds what one release stored and sent. They are never changed: `record` makes the next.

#include "common/base/literals.h"

namespace sotto::test {

inline constexpr QLatin1StringView SamplePassphrase("sample passphrase");

} // namespace sotto::test
