#pragma once

#include "client/core/account.h"
#include "client/core/environment.h"

namespace sotto::core {

/// What every manager works on.
struct Context : Environment {
    store::Profile& profile;
    Account& account;

    store::Day today() const { return std::chrono::floor<std::chrono::days>(clock.now()).count(); }
};

} // namespace sotto::core
