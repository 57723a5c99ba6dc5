#pragma once

#include "client/gui/features/chat/chat_header.h"
#include "client/gui/features/chat/compose_bar.h"
#include "client/gui/features/chat/pinned_bar.h"
#include "client/gui/features/chat/thread_pane.h"
#include "client/gui/features/contact/contact_bar.h"
#include "client/gui/features/files/transfer_panel.h"
#include "client/gui/features/groups/group_bar.h"
#include "client/gui/features/timeline/timeline_view.h"
#include "client/gui/widgets/banner.h"
#include "client/gui/widgets/empty_state.h"

namespace sotto::gui {

/// The open chat: its header, its timeline, and below it the composer or what stands in the way of writing.
class ChatPage : public QWidget {
    Q_OBJECT

public:
    explicit ChatPage(Workspace& workspace);

    void open(const core::Chat& chat);
    /// In the open chat.
    void returnTo(const Place& place) { m_model->loadPlace(place); }
    /// Empty before the first open().
    const QString& name() const { return m_chat.contact.name; }
    /// Puts the cursor where the user would type.
    void focusInput();
    void showInfo();
    /// Its media, files and links.
    /// An entry of the open chat, in its thread if it shows only there.
    void reveal(const core::Entry& entry);
    /// The one that an entry of the open chat is in, or that stands under it.
    void openThread(const core::Entry& entry);

    ChatHeader& header() { return *m_header; }
    TimelineView& timeline() { return *m_timeline; }

Q_SIGNALS:
    void sharedRequested();
    /// Another chat was opened, or the open one changed.
    void chatShown(const sotto::core::Chat& chat);
    /// The user has started a group in the place of the open one.
    void groupContinued(const QString& id);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void setChat(const core::Chat& chat);
    void swapInput();
    void showTimelineOrEmptyState();
    void editLastMessage();
    void closeThread();
    /// In a narrow window a thread takes its chat's place.
    void makeRoomForThread();

    Workspace& m_workspace;
    core::Chat m_chat;
    TimelineModel* m_model;
    ChatHeader* m_header;
    TimelineView* m_timeline;
    EmptyState* m_empty;
    TransferPanel* m_transfers;
    Banner* m_catchingUp;
    ContactBar* m_contactBar;
    GroupBar* m_groupBar;
    ComposeBar* m_composeBar;
    PinnedBar* m_pins;
    QWidget* m_main;
    ThreadPane* m_thread = nullptr;
};

} // namespace sotto::gui
