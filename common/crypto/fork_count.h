#pragma once

namespace sotto::crypto {

/// Changes in the child of a fork. Random state made under another value is shared with the parent, and
/// must be thrown away.
unsigned forkCount();

} // namespace sotto::crypto
