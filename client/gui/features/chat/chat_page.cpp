#include "client/gui/features/chat/chat_page.h"

#include "client/core/api/conversations.h"
#include "client/core/api/directory.h"
#include "client/gui/features/chat/message_actions.h"
#include "client/gui/features/chat/selection_bar.h"
#include "client/gui/features/contact/contact_sheet.h"
#include "client/gui/features/files/attachments.h"
#include "client/gui/features/groups/group_sheet.h"

#include <QKeyEvent>
#include <QScrollBar>
#include <QShortcut>

namespace sotto::gui {

ChatPage::ChatPage(Workspace& workspace)
    : m_workspace(workspace), m_model(new TimelineModel(workspace, this)),
      m_header(new ChatHeader(workspace)), m_timeline(new TimelineView(workspace, *m_model)),
      m_empty(new EmptyState(u"lock"_s, u"noMessages"_s)), m_transfers(new TransferPanel(workspace.core)),
      m_catchingUp(new Banner(u"sending"_s, u"catchingUp"_s)), m_contactBar(new ContactBar(workspace.core)),
      m_groupBar(new GroupBar(workspace.core)),
      m_composeBar(new ComposeBar(workspace, ComposeBar::Use::Chat)), m_pins(new PinnedBar(workspace)),
      m_main(new QWidget) {
    auto* actions = new MessageActions(workspace, *m_timeline, *m_composeBar);
    QBoxLayout* column =
        makeColumn({m_header, m_pins, m_timeline, m_empty, new SelectionBar(*m_timeline, *actions),
                    m_transfers, m_catchingUp, m_contactBar, m_groupBar, m_composeBar},
                   0);
    column->setStretchFactor(m_timeline, 1);
    column->setStretchFactor(m_empty, 1);
    m_main->setLayout(column);
    setLayout(makeRow({m_main}, 0));
    layout()->setSizeConstraint(QLayout::SetNoConstraint);
    setAcceptDrops(true);
    connect(actions, &MessageActions::threadRequested, this, &ChatPage::openThread);
    connect(m_pins, &PinnedBar::chosen, this, &ChatPage::reveal);

    connect(m_header, &ChatHeader::infoRequested, this, &ChatPage::showInfo);
    connect(m_timeline, &TimelineView::safetyNumberRequested, this, &ChatPage::showInfo);
    connect(m_contactBar, &ContactBar::safetyNumberRequested, this, &ChatPage::showInfo);
    connect(m_composeBar, &ComposeBar::sent, m_timeline, &TimelineView::jumpToLatest);
    connect(m_composeBar, &ComposeBar::lastEditRequested, this, &ChatPage::editLastMessage);
    connect(m_model, &TimelineModel::modelReset, this, &ChatPage::showTimelineOrEmptyState);
    connect(m_model, &TimelineModel::rowsInserted, this, &ChatPage::showTimelineOrEmptyState);
    connect(&workspace.core, &CoreThread::chatChanged, this, [this](const core::Chat& chat) {
        if (chat.contact.name == name())
            setChat(chat);
    });

    const auto addScrollKey = [this](Qt::Key key, QScrollBar::SliderAction action) {
        new QShortcut(
            key, this, this, [this, action] { m_timeline->verticalScrollBar()->triggerAction(action); },
            Qt::WidgetWithChildrenShortcut);
    };
    addScrollKey(Qt::Key_PageUp, QScrollBar::SliderPageStepSub);
    addScrollKey(Qt::Key_PageDown, QScrollBar::SliderPageStepAdd);
}

void ChatPage::open(const core::Chat& chat) {
    const QString& other = chat.contact.name;
    closeThread();
    m_timeline->clearPicked();
    m_workspace.openChat = other;
    if (core::ChatOptions options = chat.options; std::exchange(options.markedUnread, false))
        m_workspace.core.attempt([other, options](core::Client& client) {
            return client.conversations().setOptions(other, options);
        });
    setChat(chat);
    m_model->open(chat);
    m_pins->open(other);
    m_transfers->open(other);
    if (chat.group || chat.contact.isUser)
        return;
    m_workspace.presence.watch(Presence::Audience::OpenChat, {other});
    // Someone with no chat may still be blocked or verified, and a changed key is best known before typing.
    m_workspace.core.call<core::Chat>(
        this, [other](core::Client& client) { return readChat(client, other); },
        [this](const Result<core::Chat>& stored) {
            if (stored && stored->contact.name == name())
                setChat(*stored);
        });
    m_workspace.core.run(
        [other](core::Client& client) { client.directory().lookUp(other, [](const auto& /*found*/) {}); });
}

void ChatPage::setChat(const core::Chat& chat) {
    const auto input = [](const core::Chat& each) {
        return std::tuple(each.contact.name, each.contact.state, each.contact.keyChanged,
                          each.contact.role == protocol::TeamRole::Removed, canWriteTo(each),
                          canReactIn(each),
                          each.group ? std::optional(each.group->membership) : std::nullopt);
    };
    const bool inputChanges = input(chat) != input(m_chat);
    m_chat = chat;
    m_composeBar->setChat(chat);
    m_header->setChat(chat);
    m_catchingUp->setText(
        chat.group && chat.group->catchingUp && canWriteTo(chat)
            ? tr("This device does not know yet who is in this group now. What you write waits "
                 "until a member, or another device of yours, has been online.")
        : chat.group && chat.group->room && chat.group->room->awaitsKey && canReactIn(chat)
            ? tr("Some messages wait for this room's key. They show once another member has been online.")
            : QString());
    if (inputChanges)
        swapInput();
    Q_EMIT chatShown(chat);
}

void ChatPage::swapInput() {
    // Left alone, the focus would pass from a field that disappears to a button, and the next space that the
    // user types would accept a request or trust a key.
    const QWidget* focused = window()->focusWidget();
    const bool hadFocus = focused == this || isAncestorOf(focused);
    if (hadFocus)
        setFocus();
    const bool canWrite = canWriteTo(m_chat);
    if (m_chat.group)
        m_groupBar->setGroup(*m_chat.group);
    else
        m_contactBar->setContact(m_chat.contact);
    m_groupBar->setHidden(canWrite || !m_chat.group);
    m_contactBar->setHidden(canWrite || m_chat.group);
    m_composeBar->setHidden(!canWrite);
    showTimelineOrEmptyState();
    if (hadFocus)
        focusInput();
}

void ChatPage::showTimelineOrEmptyState() {
    const bool isEmpty = m_model->isEmpty();
    if (isEmpty)
        m_empty->setContent(tr("No messages yet"),
                            tr("This chat is end-to-end encrypted: not even the server can read it."));
    m_empty->setHidden(!isEmpty);
    m_timeline->setHidden(isEmpty);
}

void ChatPage::focusInput() {
    if (canWriteTo(m_chat))
        m_composeBar->setFocus();
    else if (m_chat.group || !m_contactBar->focusNote())
        setFocus();
}

void ChatPage::showInfo() {
    if (m_chat.group) {
        auto* sheet = new GroupSheet(m_workspace, *m_chat.group, this);
        connect(sheet, &GroupSheet::continued, this, &ChatPage::groupContinued);
        sheet->open();
    } else if (m_chat.contact.isUser) {
        Q_EMIT sharedRequested();
    } else if (!name().isEmpty()) {
        (new ContactSheet(m_workspace, name(), this))->open();
    }
}

void ChatPage::reveal(const core::Entry& entry) {
    if (entry.isAside) {
        openThread(entry);
        return;
    }
    if (m_main->isHidden())
        closeThread();
    m_timeline->reveal(entry.row, entry.lamport);
}

void ChatPage::openThread(const core::Entry& entry) {
    closeThread();
    const bool isReply = !entry.thread.isEmpty();
    m_thread = new ThreadPane(m_workspace, core::threadName(name(), isReply ? entry.thread : entry.id),
                              isReply ? entry.row : 0, entry.lamport);
    setLook(m_thread, "sidePane");
    m_thread->layout()->setContentsMargins(isRightToLeft() ? QMargins(0, 0, 1, 0) : QMargins(1, 0, 0, 0));
    layout()->addWidget(m_thread);
    connect(m_thread, &ThreadPane::closed, this, [this] {
        closeThread();
        focusInput();
    });
    setFocus();
    makeRoomForThread();
}

void ChatPage::closeThread() {
    if (m_thread == nullptr)
        return;
    // Or the focus would pass to a button.
    if (m_thread->isAncestorOf(window()->focusWidget()))
        setFocus();
    m_thread->hide();

    std::exchange(m_thread, nullptr)->deleteLater();
    makeRoomForThread();
}

void ChatPage::makeRoomForThread() {
    const bool isNarrow = width() < theme::ChatMinWidth + theme::ThreadMinWidth;
    m_main->setHidden(m_thread != nullptr && isNarrow);
    if (m_thread != nullptr)
        m_thread->setFixedWidth(isNarrow ? width() : std::max(theme::ThreadMinWidth, width() * 2 / 5));
}

void ChatPage::resizeEvent(QResizeEvent* /*event*/) {
    makeRoomForThread();
}

void ChatPage::editLastMessage() {
    const QList<core::Entry>& entries = m_model->entries();
    const auto last = std::find_if(entries.rbegin(), entries.rend(), [](const core::Entry& entry) {
        return entry.outgoing && has(entry.kind, core::Editable);
    });
    if (last != entries.rend() && m_model->hasEnd())
        m_composeBar->startEdit(*last);
}

void ChatPage::keyPressEvent(QKeyEvent* event) {
    // Typing in the timeline goes on in the composer.
    const bool isText = !event->text().isEmpty() && event->text().front().isPrint();
    if (event->key() == Qt::Key_Escape) {
        m_timeline->select(-1, {});
        focusInput();
    } else if (canWriteTo(m_chat) && m_timeline->hasFocus() &&
               (isText || event->matches(QKeySequence::Paste))) {
        focusInput();
        QCoreApplication::sendEvent(m_composeBar->focusProxy(), event);
    } else {
        event->ignore();
    }
}

void ChatPage::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(canWriteTo(m_chat) && Attachments::areIn(*event->mimeData()));
}

void ChatPage::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    // What is dropped on a thread goes there.
    const bool isOnThread = m_thread != nullptr && m_thread->geometry().contains(event->position().toPoint());
    Attachments::offer(m_workspace, isOnThread ? m_thread->name() : name(), *event->mimeData(), this);
}

} // namespace sotto::gui
