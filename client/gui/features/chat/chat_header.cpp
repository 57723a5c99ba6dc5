#include "client/gui/features/chat/chat_header.h"

#include "client/gui/features/chat/chat_menu.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/state/role_wording.h"
#include "client/gui/widgets/bidi.h"

#include <QGuiApplication>
#include <QMenu>
#include <QMouseEvent>

namespace sotto::gui {

ChatHeader::ChatHeader(Workspace& workspace)
    : m_workspace(workspace), m_avatar(new Avatar(theme::BarAvatar)),
      m_name(makeLineLabel("strong", u"chatName"_s)),
      m_verified(makeIconView(themedIcon(u"shield"_s, &theme::Colors::accentText), 16)),
      m_status(makeLineLabel("caption", u"chatStatus"_s)),
      m_back(makeIconButton(themedIcon(QGuiApplication::isRightToLeft() ? u"right"_s : u"left"_s),
                            tr("Back to the chats (Alt+Left)"), u"back"_s)),
      m_menu(makeIconButton(themedIcon(u"more"_s), tr("Chat options"), u"chatOptions"_s)) {
    QToolButton* info = makeIconButton(themedIcon(u"info"_s), tr("Info (Ctrl+I)"), u"contactInfo"_s);
    m_buttons = makeRow({info, m_menu}, 0);
    QBoxLayout* lines = makeColumn({nullptr, m_status, nullptr}, 0);
    lines->insertLayout(1, makeRow({m_name, m_verified, nullptr}, 4));
    QBoxLayout* row = makeRow({m_back, m_avatar}, 8);
    m_back->hide();
    m_back->setShortcut(Qt::ALT | Qt::Key_Left);
    row->addLayout(lines, 1);
    row->addLayout(m_buttons);
    row->setContentsMargins(theme::TimelineMargin, 4, 8, 5);
    row->addStrut(theme::TopBarHeight - 9);
    setLayout(row);
    setLook(this, "topBar");
    setCursor(Qt::PointingHandCursor);

    connect(m_back, &QToolButton::clicked, this, &ChatHeader::backRequested);
    connect(info, &QToolButton::clicked, this, &ChatHeader::infoRequested);
    connect(m_menu, &QToolButton::clicked, this, [this] {
        // It opens towards the middle, so that it stays inside the window.
        QMenu* menu = ChatMenu::make(m_workspace, m_chat.contact.name, this);
        const int width = menu->sizeHint().width();
        menu->popup(
            m_menu->mapToGlobal(QPoint(isRightToLeft() ? width : m_menu->width() - width, m_menu->height())));
    });
    connect(&workspace, &Workspace::peopleChanged, this, &ChatHeader::refresh);
}

void ChatHeader::setChat(const core::Chat& chat) {
    m_chat = chat;
    refresh();
}

void ChatHeader::addButton(QToolButton* button) {
    m_buttons->insertWidget(0, button);
}

void ChatHeader::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && rect().contains(event->pos()))
        Q_EMIT infoRequested();
}

void ChatHeader::refresh() {
    m_avatar->setFace(m_workspace.face(m_chat.contact.name));
    m_name->setText(m_chat.group ? m_workspace.chats.titleOf(m_chat.contact.name) : titleOf(m_chat));
    m_verified->setVisible(m_chat.contact.verified);
    m_status->setText(status());
    m_status->setVisible(!m_status->text().isEmpty());
    m_menu->setEnabled(m_chat.activity > 0);
}

QString ChatHeader::status() const {
    const QString& name = m_chat.contact.name;
    QStringList parts;
    if (m_chat.contact.isUser)
        return tr("Only on your own devices");
    if (!m_chat.group && titleOf(m_chat) != name)
        parts << u'@' + name;
    if (const QString typing = m_workspace.typists.describe(name); !typing.isEmpty())
        parts << typing;
    else if (const auto members = memberCountOf(m_chat.group.value_or(core::Group())); m_chat.group)
        parts << (members == 1 ? tr("1 member") : tr("%n members", nullptr, members));
    else if (m_chat.contact.role == protocol::TeamRole::Removed)
        parts << RoleWording::of(m_chat.contact.role);
    else if (m_workspace.core.isOnline())
        parts << (m_workspace.presence.isOnline(name) ? tr("online") : tr("offline"));
    if (m_chat.contact.verified)
        parts << tr("verified");
    if (m_chat.timer > 0s)
        parts << tr("disappears after %1").arg(EntryWording::duration(m_chat.timer));
    if (m_chat.group && m_chat.group->room && !m_chat.group->room->topic.isEmpty())
        parts << isolated(m_chat.group->room->topic);
    return parts.join(u" · "_s);
}

} // namespace sotto::gui
