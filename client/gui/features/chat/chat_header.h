#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// The top bar of a chat: who it is with, and what they are doing.
class ChatHeader : public QWidget {
    Q_OBJECT

public:
    explicit ChatHeader(Workspace& workspace);

    void setChat(const core::Chat& chat);
    /// Before the header's own buttons.
    void addButton(QToolButton* button);
    /// For a window of one column.
    void showBackButton(bool shows) { m_back->setVisible(shows); }

Q_SIGNALS:
    void infoRequested();
    void backRequested();

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void refresh();
    QString status() const;

    Workspace& m_workspace;
    core::Chat m_chat;
    Avatar* m_avatar;
    QLabel* m_name;
    QWidget* m_verified;
    QLabel* m_status;
    QToolButton* m_back;
    QToolButton* m_menu;
    QBoxLayout* m_buttons;
};

} // namespace sotto::gui
