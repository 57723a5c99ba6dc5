#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// The open rooms that the user could join, and the ways to a new one.
class RoomsSheet : public Sheet {
    Q_OBJECT

public:
    RoomsSheet(Workspace& workspace, QWidget* opener);

Q_SIGNALS:
    void chosen(const QString& id);

private:
    void browse();
    void showRooms();
    /// Opens the chosen room.
    void enter(bool joins);
    void createRoom();

    Workspace& m_workspace;
    QList<core::Group> m_rooms;
    QLineEdit* m_search;
    QListWidget* m_list;
    QLabel* m_state;
    QPushButton* m_preview;
    QPushButton* m_join;
};

} // namespace sotto::gui
