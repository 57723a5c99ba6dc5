#pragma once

#include "client/platform/capture/feed.h"

namespace sotto::platform {

QList<Shareable> shareablesOnX11();
Result<std::unique_ptr<Feed>> shareOnX11(const Shareable& what);
/// Asks the user through the desktop's portal, while its feed gives nothing.
std::unique_ptr<Feed> shareThroughPortal();
/// Takes the descriptor, which is connected to PipeWire.
Result<std::unique_ptr<Feed>> openPipeWire(int descriptor, std::uint32_t node);

} // namespace sotto::platform
