#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// Shows how far the index for searching has come, while much of it is being built.
class IndexBanner : public QWidget {
    Q_OBJECT

public:
    explicit IndexBanner(CoreThread& core);
};

} // namespace sotto::gui
