#pragma once

#include "client/gui/chat/chat_header.h"
#include "client/gui/chat/compose_bar.h"
#include "client/gui/contact/contact_bar.h"
#include "client/gui/timeline/timeline_view.h"
#include "client/gui/widgets/empty_state.h"

namespace sotto::gui {

/// The open chat: its header, its timeline, and below it the composer or what stands in the way of writing.
class ChatPage : public QWidget {
    Q_OBJECT

public:
    ChatPage(CoreThread& core, Presence& presence);

    void open(const core::Chat& chat);
    /// Empty before the first open().
    const QString& name() const { return m_contact.name; }
    /// Puts the cursor where the user would type.
    void focusInput();
    void showContactInfo();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setContact(const core::Contact& contact);
    void showTimelineOrEmptyState();
    bool canWrite() const;

    CoreThread& m_core;
    Presence& m_presence;
    core::Contact m_contact;
    TimelineModel* m_model;
    ChatHeader* m_header;
    TimelineView* m_timeline;
    EmptyState* m_empty;
    ContactBar* m_contactBar;
    ComposeBar* m_composeBar;
};

} // namespace sotto::gui
