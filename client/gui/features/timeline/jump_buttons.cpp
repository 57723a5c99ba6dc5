#include "client/gui/features/timeline/jump_buttons.h"

#include <QStyle>

namespace sotto::gui {

JumpButtons::JumpButtons(QWidget& timeline)
    : m_timeline(timeline), m_up(makeButton({}, u"jumpToUnread"_s, "floating")),
      m_down(makeIconButton(themedIcon(u"down"_s), tr("Jump to the latest message"), u"jumpToLatest"_s,
                            "floating")),
      m_below(makeLabel({}, "badge", u"unreadBelow"_s)) {
    m_up->setIcon(themedIcon(u"up"_s, &theme::Colors::onAccent));
    m_up->setToolTip(tr("Jump to the first unread message"));
    m_below->setWordWrap(false);
    m_below->setAlignment(Qt::AlignCenter);
    m_below->setAttribute(Qt::WA_TransparentForMouseEvents);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_up, m_down, m_below}) {
        widget->setParent(&timeline);
        widget->hide();
    }
    connect(m_up, &QPushButton::clicked, this, &JumpButtons::firstUnreadRequested);
    connect(m_down, &QToolButton::clicked, this, &JumpButtons::latestRequested);
}

void JumpButtons::update(bool atEnd, int unreadAbove, int unreadBelow) {
    const QRect inside = m_timeline.rect().adjusted(12, 12, -12, -12);
    const auto corner = [&](Qt::Alignment edge, QSize size) {
        return QStyle::alignedRect(m_timeline.layoutDirection(), Qt::AlignRight | edge, size, inside);
    };
    m_down->setGeometry(corner(Qt::AlignBottom, m_down->size()));
    if (unreadAbove > 0) {
        m_up->setText(tr("%n unread", nullptr, unreadAbove));
        m_up->setGeometry(corner(Qt::AlignTop, m_up->sizeHint()));
    }
    if (unreadBelow > 0) {
        m_below->setText(QLocale().toString(unreadBelow));
        QRect badge({}, m_below->sizeHint());
        badge.moveCenter({m_down->geometry().center().x(), m_down->y() - 3});
        m_below->setGeometry(badge);
    }
    // Left alone, the focus would pass from a button that goes to the next one.
    if (unreadAbove == 0 && m_up->hasFocus())
        m_timeline.setFocus();
    m_up->setVisible(unreadAbove > 0);
    m_down->setVisible(!atEnd);
    m_below->setVisible(!atEnd && unreadBelow > 0);
}

} // namespace sotto::gui
