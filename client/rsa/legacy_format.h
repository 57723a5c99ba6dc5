#pragma once

#include "client/rsa/job.h"

/// The format of Michael Moser's rsautl, which authenticates nothing. docs/users/sotto-rsa.md describes it.
namespace sotto::rsa::legacy {

Result<> encrypt(const Job& job);
Result<> decrypt(const Job& job);

} // namespace sotto::rsa::legacy
