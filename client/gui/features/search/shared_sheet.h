#pragma once

#include "client/gui/features/search/search_model.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// The pictures and videos, the other files, and the links of one chat, the newest first.
class SharedSheet : public Sheet {
    Q_OBJECT

public:
    SharedSheet(Workspace& workspace, const QString& conversation, QWidget* opener);

Q_SIGNALS:
    void chosen(const sotto::core::Entry& entry);
};

} // namespace sotto::gui
