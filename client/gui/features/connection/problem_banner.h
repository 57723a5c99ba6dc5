#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/banner.h"

namespace sotto::gui {

/// Shows the latest trouble with work in the background, such as a full disk, until the user dismisses it.
class ProblemBanner : public Banner {
    Q_OBJECT

public:
    explicit ProblemBanner(const CoreThread& core);
};

} // namespace sotto::gui
