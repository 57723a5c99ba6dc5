#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Shows a message's picture as large as the window allows. It closes if that message goes.
class PictureSheet : public Sheet {
    Q_OBJECT

public:
    PictureSheet(CoreThread& core, const core::Entry& entry, QWidget* opener);

Q_SIGNALS:
    void saveRequested();
};

} // namespace sotto::gui
