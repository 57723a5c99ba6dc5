#include "client/gui/app/columns.h"

namespace sotto::gui {

Columns::Columns(QWidget* list, QWidget* chat, Preferences& preferences)
    : m_list(list), m_chat(chat), m_side(new SideSlot), m_preferences(preferences) {
    setHandleWidth(1);
    setChildrenCollapsible(false);
    for (QWidget* column : std::initializer_list<QWidget*>{list, chat, m_side})
        addWidget(column);
    setStretchFactor(1, 1);
    // It hides columns rather than hold the window open.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    m_side->hide();
    m_remember.setSingleShot(true);
    m_remember.callOnTimeout(this, [this] {
        if (m_list->isVisible() && m_chat->isVisible())
            m_preferences.set(&Preferences::Values::sidebarWidth, m_list->width());
    });
    connect(this, &QSplitter::splitterMoved, this, [this] { m_remember.start(300ms); });
    connect(m_side, &SideSlot::changed, this, &Columns::arrange);
}

void Columns::showChat(bool shows) {
    m_prefersChat = shows;
    arrange();
}

void Columns::showList() {
    if (m_list->isHidden() && sidePane() != nullptr)
        sidePane()->reject();
    showChat(false);
}

void Columns::resizeEvent(QResizeEvent* event) {
    QSplitter::resizeEvent(event);
    arrange();
}

void Columns::arrange() {
    const int side = sidePane() != nullptr ? theme::widthForText(theme::SidePaneWidth) + 1 : 0;
    const int room = width() - side;
    const bool fitsBoth = room > theme::SidebarMinWidth + theme::ChatMinWidth;
    const bool hasChat = fitsBoth || (side > 0 ? room >= theme::ChatMinWidth : m_prefersChat);
    const bool hasList = fitsBoth || (side == 0 && !m_prefersChat);
    m_list->setMaximumWidth(fitsBoth ? theme::SidebarMaxWidth : QWIDGETSIZE_MAX);
    m_list->setVisible(hasList);
    m_chat->setVisible(hasChat);
    m_side->setVisible(side > 0);
    const int list = !fitsBoth ? room
                               : std::clamp(m_preferences.values().sidebarWidth, theme::SidebarMinWidth,
                                            std::min(theme::SidebarMaxWidth, room - theme::ChatMinWidth - 1));
    setSizes({list, fitsBoth ? room - list - 1 : room, side - 1});
    Q_EMIT listHidden(!hasList);
}

} // namespace sotto::gui
