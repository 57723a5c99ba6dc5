#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/banner.h"

namespace sotto::gui {

/// Offers a recovery link after the join, and again each week for as long as the user puts that off.
class RecoveryBanner : public Banner {
    Q_OBJECT

public:
    explicit RecoveryBanner(CoreThread& core);

private:
    void load();

    CoreThread& m_core;
};

} // namespace sotto::gui
