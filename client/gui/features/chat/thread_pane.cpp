#include "client/gui/features/chat/thread_pane.h"

#include "client/core/api/conversations.h"
#include "client/gui/features/chat/selection_bar.h"
#include "client/gui/features/files/transfer_panel.h"
#include "client/gui/theme/icons.h"

#include <QKeyEvent>

namespace sotto::gui {

ThreadPane::ThreadPane(Workspace& workspace, const QString& name, qint64 row, qint64 lamport)
    : m_workspace(workspace), m_name(name), m_model(new TimelineModel(workspace, this)),
      m_timeline(new TimelineView(workspace, *m_model)),
      m_composeBar(new ComposeBar(workspace, ComposeBar::Use::Thread)),
      m_follow(makeSwitch(tr("Follow"), u"followThread"_s, false)) {
    setObjectName(u"threadPane"_s);
    m_timeline->setObjectName(u"threadTimeline"_s);
    m_timeline->setAccessibleName(tr("Thread"));
    QToolButton* close =
        makeIconButton(themedIcon(u"close"_s), tr("Close the thread (Esc)"), u"closeThread"_s);
    QBoxLayout* title = makeRow({makeLabel(tr("Thread"), "strong"), nullptr, m_follow, close});
    title->setContentsMargins(theme::TimelineMargin, 4, 8, 5);
    title->addStrut(theme::TopBarHeight - 9);
    auto* header = new QWidget;
    header->setLayout(title);
    setLook(header, "topBar");
    auto* transfers = new TransferPanel(workspace.core);
    transfers->open(name);
    auto* selection =
        new SelectionBar(*m_timeline, *new MessageActions(workspace, *m_timeline, *m_composeBar));
    QBoxLayout* column = makeColumn({header, m_timeline, selection, transfers, m_composeBar}, 0);
    column->setStretchFactor(m_timeline, 1);
    setLayout(column);
    setFocusProxy(m_composeBar);

    connect(close, &QToolButton::clicked, this, &ThreadPane::closed);
    connect(m_follow, &QCheckBox::clicked, this, &ThreadPane::setFollowing);
    connect(m_composeBar, &ComposeBar::sent, m_timeline, &TimelineView::jumpToLatest);
    connect(&workspace.core, &CoreThread::chatChanged, this, [this](const core::Chat& chat) {
        if (chat.contact.name == m_name)
            setThread(chat);
        else if (chat.contact.name == core::chatOf(m_name))
            m_composeBar->setHidden(!canWriteTo(chat));
    });
    // Until its draft is here.
    m_composeBar->setEnabled(false);
    workspace.core.call<core::Chat>(
        this, [name](core::Client& client) { return readChat(client, name); },
        [this, row, lamport](const Result<core::Chat>& thread) {
            if (!thread)
                return;
            setThread(*thread);
            m_model->open(*thread);
            if (row != 0)
                m_model->loadAround(row, lamport);
            m_composeBar->setEnabled(true);
            m_composeBar->setFocus();
        });
}

void ThreadPane::setThread(const core::Chat& thread) {
    m_composeBar->setChat(thread);
    m_composeBar->setHidden(!canWriteTo(thread));
    m_follow->setChecked(thread.options.following);
}

void ThreadPane::setFollowing(bool following) {
    m_workspace.core.attempt([name = m_name, following](core::Client& client) {
        return client.conversations().setOptions(name, {.following = following});
    });
}

void ThreadPane::keyPressEvent(QKeyEvent* event) {
    event->setAccepted(event->key() == Qt::Key_Escape);
    if (event->isAccepted())
        Q_EMIT closed();
}

} // namespace sotto::gui
