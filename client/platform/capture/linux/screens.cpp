#include "client/platform/capture/linux/screens.h"

namespace sotto::platform {

QList<Shareable> shareables() {
    // Also where Sotto itself runs through XWayland, which would show it next to nothing.
    if (!qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY"))
        return {{Shareable::Kind::Unchosen}};
    return shareablesOnX11();
}

Result<std::unique_ptr<Feed>> startSharing(const Shareable& what) {
    return what.kind == Shareable::Kind::Unchosen ? shareThroughPortal() : shareOnX11(what);
}

} // namespace sotto::platform
