#pragma once

#include "client/core/api/backups.h"
#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Writes a chat to a file, and says how that went. Closing it does not stop the writing.
class ExportSheet : public Sheet {
    Q_OBJECT

public:
    ExportSheet(CoreThread& core, const QString& conversation, core::ExportFormat format, const QString& path,
                QWidget* opener);
};

} // namespace sotto::gui
