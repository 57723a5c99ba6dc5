#pragma once

#include "common/crypto/provider.h"
#include "common/protocol/ids.h"

namespace sotto::e2ee {

inline constexpr qsizetype SafetyNumberDigits = 60;

/// Twelve groups of five digits, separated by spaces; the same whichever account comes first.
QString safetyNumber(const crypto::Provider& crypto, const protocol::AccountId& one,
                     const protocol::AccountId& other);

} // namespace sotto::e2ee
