#pragma once

#include "client/core/model/environment.h"
#include "client/store/profile.h"

namespace sotto::core {

/// Makes again, from what other rows tell, the peers, conversations, groups and keys that are gone together
/// with their spares. Nobody ends up with more trust than those rows prove.
store::Profile::Rebuild profileRebuild(const Environment& environment);

} // namespace sotto::core
