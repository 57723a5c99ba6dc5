#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/banner.h"

namespace sotto::gui {

/// Says why the server cannot be reached, for as long as that lasts.
class ConnectionBanner : public Banner {
    Q_OBJECT

public:
    explicit ConnectionBanner(CoreThread& core);
};

} // namespace sotto::gui
