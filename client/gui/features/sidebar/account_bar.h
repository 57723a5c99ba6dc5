#pragma once

#include "client/gui/state/workspace.h"

#include <QWidget>

namespace sotto::gui {

/// The foot of the sidebar: who the user is, whether they are online, and the way to settings and the lock.
class AccountBar : public QWidget {
    Q_OBJECT

public:
    explicit AccountBar(Workspace& workspace);

Q_SIGNALS:
    void notesRequested();
    void settingsRequested();
    void lockRequested();

private:
    static QString stateText(core::ConnectionStatus::State state);
};

} // namespace sotto::gui
