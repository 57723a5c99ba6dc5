#pragma once

namespace sotto {

/// A core dump would put keys and messages on the disk, in the clear. Call this first in main().
void forbidCoreDumps();

} // namespace sotto
