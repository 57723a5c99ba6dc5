#include "client/gui/chat/chat_header.h"

#include <QMouseEvent>

namespace sotto::gui {

ChatHeader::ChatHeader(const CoreThread& core, const Presence& presence)
    : m_core(core), m_presence(presence), m_avatar(new Avatar(theme::BarAvatar)),
      m_name(makeLineLabel("strong", u"chatName"_s)),
      m_verified(makeIconView(themedIcon(u"shield"_s, &theme::Colors::accentText), 16)),
      m_status(makeLineLabel("caption", u"chatStatus"_s)) {
    QToolButton* info = makeIconButton(themedIcon(u"info"_s), tr("Contact info (Ctrl+I)"), u"contactInfo"_s);
    QBoxLayout* lines = makeColumn({nullptr, m_status, nullptr}, 0);
    lines->insertLayout(1, makeRow({m_name, m_verified, nullptr}, 4));
    QBoxLayout* row = makeRow({m_avatar, info}, 10);
    row->insertLayout(1, lines, 1);
    row->setContentsMargins(theme::TimelineMargin, 4, theme::TimelineMargin, 5);
    row->addStrut(theme::TopBarHeight - 9);
    setLayout(row);
    setLook(this, "topBar");
    setCursor(Qt::PointingHandCursor);

    connect(info, &QToolButton::clicked, this, &ChatHeader::infoRequested);
    connect(&presence, &Presence::changed, this, &ChatHeader::refresh);
}

void ChatHeader::setContact(const core::Contact& contact) {
    m_contact = contact;
    refresh();
}

void ChatHeader::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && rect().contains(event->pos()))
        Q_EMIT infoRequested();
}

void ChatHeader::refresh() {
    const bool online = m_presence.isOnline(m_contact.name);
    QStringList status;
    if (m_core.isOnline())
        status << (online ? tr("online") : tr("offline"));
    if (m_contact.verified)
        status << tr("verified");
    m_avatar->setPerson(m_contact.name, online);
    m_name->setText(m_contact.name);
    m_verified->setVisible(m_contact.verified);
    m_status->setText(status.join(u" · "_s));
    m_status->setVisible(!status.isEmpty());
}

} // namespace sotto::gui
