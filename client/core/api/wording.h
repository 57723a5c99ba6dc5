#pragma once

#include "common/base/error.h"
#include "common/crypto/provider.h"

namespace sotto::core {

/// One line of plain text for the user: the cause, then what to do.
QString describe(const Error& error);

/// The suite that messages are sent under, and which library does what, for --version.
QString describeCryptography(const crypto::Provider& provider);

} // namespace sotto::core
