#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/banner.h"

namespace sotto::gui {

/// Says that another device has joined the user's account, until the user has answered.
class NewDeviceBanner : public Banner {
    Q_OBJECT

public:
    explicit NewDeviceBanner(CoreThread& core);

private:
    void load();
    void dismiss();

    CoreThread& m_core;
    QList<core::Device> m_shown;
};

} // namespace sotto::gui
