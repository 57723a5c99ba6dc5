#pragma once

#include "client/gui/bridge/presence.h"
#include "client/gui/widgets/avatar.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// The top bar of a chat: who it is with, and whether they are online and verified.
class ChatHeader : public QWidget {
    Q_OBJECT

public:
    ChatHeader(const CoreThread& core, const Presence& presence);

    void setContact(const core::Contact& contact);

Q_SIGNALS:
    void infoRequested();

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void refresh();

    const CoreThread& m_core;
    const Presence& m_presence;
    core::Contact m_contact;
    Avatar* m_avatar;
    QLabel* m_name;
    QWidget* m_verified;
    QLabel* m_status;
};

} // namespace sotto::gui
