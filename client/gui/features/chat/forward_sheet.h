#pragma once

#include "client/core/api/types.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Asks to which chat messages are to go, and sends them there.
class ForwardSheet : public Sheet {
    Q_OBJECT

public:
    ForwardSheet(Workspace& workspace, const QList<core::Entry>& entries, QWidget* opener);

private:
    static void forward(CoreThread& core, const core::Entry& entry, const QString& to,
                        core::Metadata metadata, QWidget* opener);
};

} // namespace sotto::gui
