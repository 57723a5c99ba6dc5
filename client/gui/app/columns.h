#pragma once

#include "client/gui/state/preferences.h"
#include "client/gui/widgets/sheet.h"

#include <QSplitter>
#include <QTimer>

namespace sotto::gui {

/// The list of chats, the chat and the side pane, as many of them as there is room for. The list gives way
/// first.
class Columns : public QSplitter {
    Q_OBJECT

public:
    Columns(QWidget* list, QWidget* chat, Preferences& preferences);

    /// Which of the two shows where only one can.
    void showChat(bool shows);
    /// Null if none is open.
    Sheet* sidePane() const { return m_side->sheet(); }
    bool hidesChat() const { return m_chat->isHidden(); }
    /// Brings it back even if that closes the side pane.
    void showList();

Q_SIGNALS:
    void listHidden(bool isHidden);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void arrange();

    QWidget* m_list;
    QWidget* m_chat;
    SideSlot* m_side;
    Preferences& m_preferences;
    QTimer m_remember;
    bool m_prefersChat = false;
};

} // namespace sotto::gui
