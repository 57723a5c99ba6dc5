#pragma once

#include "client/gui/state/workspace.h"

class QMenu;

namespace sotto::gui {

/// What can be done with a whole chat, from its header or from its row in the list.
class ChatMenu {
    Q_DECLARE_TR_FUNCTIONS(ChatMenu)

public:
    /// The caller pops it up.
    static QMenu* make(Workspace& workspace, const QString& name, QWidget* opener);

private:
    static void addOptions(QMenu& menu, CoreThread& core, const core::Chat& chat);
    static void addNotifications(QMenu& menu, CoreThread& core, const core::Chat& chat);
    static void addTimers(QMenu& menu, CoreThread& core, const core::Chat& chat);
    static void addExports(QMenu& menu, CoreThread& core, const QString& name, QWidget* opener);
};

} // namespace sotto::gui
