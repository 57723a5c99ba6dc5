#pragma once

#include "client/gui/app/bookmark.h"
#include "client/gui/app/columns.h"
#include "client/gui/features/call/call_panel.h"
#include "client/gui/features/chat/chat_page.h"
#include "client/gui/features/sidebar/sidebar.h"
#include "client/gui/state/preferences.h"

namespace sotto::gui {

/// The screen of an open profile. It only puts its parts side by side and connects them.
class Messenger : public QWidget {
    Q_OBJECT

public:
    Messenger(CoreThread& core, Attendance& attendance, Preferences& preferences, const OpenProfile& profile);
    ~Messenger() override;

    void openChat(const QString& name);
    void returnTo(const Place& place);
    /// Asks to be locked now, or as soon as the call is over.
    void lockAfterCall();
    int unread() const { return m_workspace.chats.unread(); }
    Calls& calls() { return m_calls; }
    const Workspace& workspace() const { return m_workspace; }

Q_SIGNALS:
    void unreadChanged(int unread);
    void lockRequested();

private:
    void buildLayout();
    void addShortcuts();
    void openNeighbour(int step);
    void addHeaderButtons();
    void showSearch(bool everywhere);
    void showRooms();
    void showActivity();
    void reveal(const core::Entry& entry);
    void showSettings();
    void addFirstSteps();

    Preferences& m_preferences;
    Workspace m_workspace;
    Bookmark m_bookmark;
    Calls m_calls;
    CallPanel* m_callPanel;
    Sidebar* m_sidebar = nullptr;
    EmptyState* m_noChat;
    ChatPage* m_page;
    Columns* m_columns = nullptr;
};

} // namespace sotto::gui
