#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// The display name and the picture that the user's contacts see.
class ProfileSheet : public Sheet {
    Q_OBJECT

public:
    ProfileSheet(Workspace& workspace, QWidget* opener);

private:
    void setPicture(const QString& path);

    CoreThread& m_core;
    QLabel* m_error;
};

} // namespace sotto::gui
