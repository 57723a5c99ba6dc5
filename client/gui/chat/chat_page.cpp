#include "client/gui/chat/chat_page.h"

#include "client/core/directory.h"
#include "client/gui/contact/contact_sheet.h"

#include <QKeyEvent>
#include <QScrollBar>
#include <QShortcut>

namespace sotto::gui {

ChatPage::ChatPage(CoreThread& core, Presence& presence)
    : m_core(core), m_presence(presence), m_model(new TimelineModel(core, this)),
      m_header(new ChatHeader(core, presence)), m_timeline(new TimelineView(*m_model)),
      m_empty(new EmptyState(u"lock"_s, u"noMessages"_s)), m_contactBar(new ContactBar(core)),
      m_composeBar(new ComposeBar(core)) {
    QBoxLayout* column = makeColumn({m_header, m_timeline, m_empty, m_contactBar, m_composeBar}, 0);
    column->setStretchFactor(m_timeline, 1);
    column->setStretchFactor(m_empty, 1);
    setLayout(column);

    connect(m_header, &ChatHeader::infoRequested, this, &ChatPage::showContactInfo);
    connect(m_timeline, &TimelineView::safetyNumberRequested, this, &ChatPage::showContactInfo);
    connect(m_contactBar, &ContactBar::safetyNumberRequested, this, &ChatPage::showContactInfo);
    connect(m_composeBar, &ComposeBar::sent, m_timeline, &TimelineView::jumpToLatest);
    connect(m_model, &TimelineModel::modelReset, this, &ChatPage::showTimelineOrEmptyState);
    connect(m_model, &TimelineModel::rowsInserted, this, &ChatPage::showTimelineOrEmptyState);
    connect(&core, &CoreThread::chatChanged, this, [this](const core::Chat& chat) {
        if (chat.contact.name == name())
            setContact(chat.contact);
    });

    QScrollBar* bar = m_timeline->verticalScrollBar();
    new QShortcut(
        Qt::Key_PageUp, this, this, [bar] { bar->triggerAction(QScrollBar::SliderPageStepSub); },
        Qt::WidgetWithChildrenShortcut);
    new QShortcut(
        Qt::Key_PageDown, this, this, [bar] { bar->triggerAction(QScrollBar::SliderPageStepAdd); },
        Qt::WidgetWithChildrenShortcut);
}

void ChatPage::open(const core::Chat& chat) {
    const QString& other = chat.contact.name;
    m_composeBar->open(chat);
    setContact(chat.contact);
    m_model->open(other);
    m_presence.watch(Presence::Audience::OpenChat, {other});

    // Someone with no chat may still be blocked or verified, and a changed key is best known before typing.
    m_core.call<core::Chat>(
        this, [other](core::Client& client) { return readChat(client, other); },
        [this](const Result<core::Chat>& stored) {
            if (stored && stored->contact.name == name())
                setContact(stored->contact);
        });
    m_core.run(
        [other](core::Client& client) { client.directory().lookUp(other, [](const auto& /*found*/) {}); });
}

bool ChatPage::canWrite() const {
    return m_contact.state == core::ContactState::Accepted && !m_contact.keyChanged;
}

void ChatPage::setContact(const core::Contact& contact) {
    const bool inputChanges = contact.state != m_contact.state ||
                              contact.keyChanged != m_contact.keyChanged || contact.name != m_contact.name;
    m_contact = contact;
    m_header->setContact(contact);
    if (!inputChanges)
        return;
    // Left alone, the focus would pass from a field that disappears to a button, and the next space that the
    // user types would accept a request or trust a key.
    const QWidget* focused = window()->focusWidget();
    const bool hadFocus = focused == this || isAncestorOf(focused);
    if (hadFocus)
        setFocus();
    m_contactBar->setContact(contact);
    m_contactBar->setHidden(canWrite());
    m_composeBar->setHidden(!canWrite());
    showTimelineOrEmptyState();
    if (hadFocus)
        focusInput();
}

void ChatPage::showTimelineOrEmptyState() {
    const bool isEmpty = m_model->isEmpty();
    if (isEmpty) {
        m_empty->setContent(
            tr("No messages yet"),
            tr("Your chat with %1 is end-to-end encrypted: not even the server can read it.").arg(name()));
    }
    m_empty->setHidden(!isEmpty);
    m_timeline->setHidden(isEmpty);
}

void ChatPage::focusInput() {
    if (canWrite())
        m_composeBar->setFocus();
    else if (!m_contactBar->focusNote())
        setFocus();
}

void ChatPage::showContactInfo() {
    if (!name().isEmpty())
        (new ContactSheet(m_core, m_presence, name(), this))->open();
}

void ChatPage::keyPressEvent(QKeyEvent* event) {
    // Typing in the timeline goes on in the composer.
    const bool isText = !event->text().isEmpty() && event->text().front().isPrint();
    if (event->key() == Qt::Key_Escape) {
        m_timeline->select(-1, {});
        focusInput();
    } else if (canWrite() && m_timeline->hasFocus() && (isText || event->matches(QKeySequence::Paste))) {
        focusInput();
        QCoreApplication::sendEvent(m_composeBar->focusProxy(), event);
    } else {
        event->ignore();
    }
}

} // namespace sotto::gui
