#include "client/gui/features/timeline/hover_bar.h"

#include "client/gui/state/entry_wording.h"

#include <QScrollBar>

namespace sotto::gui {

HoverBar::HoverBar(TimelineView& view)
    : QWidget(view.viewport()), m_view(view),
      m_react(makeIconButton(themedIcon(u"emoji"_s), tr("React"), u"hoverReact"_s, "small")),
      m_reply(makeIconButton(themedIcon(u"reply"_s), tr("Reply"), u"hoverReply"_s, "small")) {
    QToolButton* more = makeIconButton(themedIcon(u"more"_s), tr("More"), u"hoverMore"_s, "small");
    for (QToolButton* button : {m_react, m_reply, more}) {
        button->setFixedSize(28, 28);
        button->setIconSize({18, 18});
        button->setFocusPolicy(Qt::NoFocus);
    }
    setLayout(makeRow({m_react, m_reply, more}, 0));
    layout()->setContentsMargins(2, 2, 2, 2);
    setObjectName(u"hoverBar"_s);
    setLook(this, "hoverBar");
    setCursor(Qt::ArrowCursor);
    setAttribute(Qt::WA_NoMousePropagation);
    hide();

    const auto onClick = [this](const QToolButton* button, const std::function<void(int)>& action) {
        connect(button, &QToolButton::clicked, this, [this, action] {
            if (const int pointedAt = index(); pointedAt >= 0)
                action(pointedAt);
        });
    };
    onClick(m_react, [this](int row) { Q_EMIT m_view.reactionRequested(m_view.row(row).entry(), m_react); });
    onClick(m_reply, [this](int row) { Q_EMIT m_view.replyRequested(m_view.row(row).entry()); });
    onClick(more, [this, more](int row) {
        Q_EMIT menuRequested(row, more->mapToGlobal(more->rect().bottomLeft()));
    });
    connect(view.verticalScrollBar(), &QScrollBar::valueChanged, this, &QWidget::hide);
    connect(view.verticalScrollBar(), &QScrollBar::rangeChanged, this, &QWidget::hide);
}

int HoverBar::index() const {
    for (int row = 0; row < m_view.rowCount(); ++row) {
        if (m_view.row(row).entry().row == m_row)
            return row;
    }
    return -1;
}

void HoverBar::showAt(int index) {
    if (index < 0 || !isMessage(m_view.row(index).entry()) || !m_view.picked().isEmpty()) {
        hide();
        return;
    }
    const TimelineRow& row = m_view.row(index);
    m_row = row.entry().row;
    for (QToolButton* button : {m_react, m_reply})
        button->setVisible(m_view.takesAnswers());
    adjustSize();
    const QRect bubble = row.bubbleRect().translated(m_view.rowRect(index).topLeft());
    const bool isHalf = row.placement().tile > TimelineRow::Tile::Whole;
    const int beside =
        row.entry().outgoing == isRightToLeft() ? bubble.right() + 6 : bubble.left() - 6 - width();
    move(std::clamp(isHalf ? bubble.center().x() - (width() / 2) : beside, 0,
                    std::max(parentWidget()->width() - width(), 0)),
         std::max(bubble.top() + 1, 0));
    show();
}

} // namespace sotto::gui
