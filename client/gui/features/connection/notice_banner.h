#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/banner.h"

namespace sotto::gui {

/// Shows what has happened to the server or the account, one at a time, until the user has dismissed each.
class NoticeBanner : public Banner {
    Q_OBJECT

public:
    explicit NoticeBanner(CoreThread& core);

private:
    void load();

    CoreThread& m_core;
    QList<Error> m_notices;
};

} // namespace sotto::gui
