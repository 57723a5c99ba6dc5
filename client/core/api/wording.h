#pragma once

#include "common/base/error.h"

namespace sotto::core {

/// One line of plain text for the user: the cause, then what to do.
QString describe(const Error& error);

} // namespace sotto::core
