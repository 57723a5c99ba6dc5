#include "client/gui/widgets/sheet.h"

#include <QKeyEvent>

namespace sotto::gui {
namespace {

QWidget* screenOf(QWidget* widget) {
    while (!widget->parentWidget()->isWindow())
        widget = widget->parentWidget();
    return widget;
}

} // namespace

Sheet::Sheet(const QString& title, const QString& name, QWidget* opener)
    : QDialog(screenOf(opener)), m_card(new QWidget), m_body(makeColumn({}, 12)),
      m_focusBefore(opener->window()->focusWidget()) {
    setWindowFlags(Qt::Widget);
    setObjectName(name);
    setAccessibleName(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setFocusPolicy(Qt::ClickFocus);
    setLook(this, "scrim");

    QToolButton* close = makeIconButton(themedIcon(u"close"_s), tr("Close"), u"closeSheet"_s);
    connect(close, &QToolButton::clicked, this, &QDialog::reject);
    m_body->addLayout(makeRow({makeLabel(title, "heading"), close}));
    m_body->setContentsMargins(24, 14, 24, 22);
    m_card->setLayout(m_body);
    m_card->setFixedWidth(theme::widthForText(theme::SheetWidth));
    setLook(m_card, "sheet");
    setLayout(makeColumn({makeCentredScroller(m_card)}));
}

bool Sheet::covers(QWidget* widget) {
    return std::ranges::any_of(screenOf(widget)->findChildren<Sheet*>(Qt::FindDirectChildrenOnly),
                               &QWidget::isVisible);
}

void Sheet::open() {
    parentWidget()->installEventFilter(this);
    setGeometry(parentWidget()->rect());
    show();
    raise();
    (focusWidget() ? focusWidget() : this)->setFocus();
    for (Sheet* other : parentWidget()->findChildren<Sheet*>(Qt::FindDirectChildrenOnly)) {
        if (other != this && other->m_card->isVisible())
            m_covered = other;
    }
    if (m_covered)
        m_covered->setCovered(true);
}

void Sheet::setCovered(bool covered) {
    m_card->setHidden(covered);
    changeLook(this, covered ? "" : "scrim");
}

void Sheet::addHeading(const QString& text) {
    m_body->addSpacing(4);
    m_body->addWidget(makeLabel(text, "caption"));
}

void Sheet::widen(int width) {
    const QMargins margins = m_body->contentsMargins();
    m_card->setFixedWidth(std::max(m_card->width(), width + margins.left() + margins.right()));
}

void Sheet::done(int result) {
    if (m_covered)
        m_covered->setCovered(false);
    // Not to whichever button is next in line, where a stray key would press it.
    (m_focusBefore && m_focusBefore->isVisible() ? m_focusBefore.get() : parentWidget())->setFocus();
    QDialog::done(result);
}

bool Sheet::event(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride)
        return QDialog::event(event);
    const QKeyCombination keys = static_cast<QKeyEvent*>(event)->keyCombination();
    event->setAccepted(keys != LockKeys && keys != QuitKeys && keys != CloseKeys);
    return true;
}

bool Sheet::eventFilter(QObject* watched, QEvent* event) {
    if (watched == parent() && event->type() == QEvent::Resize)
        setGeometry(parentWidget()->rect());
    return false;
}

bool Sheet::focusNextPrevChild(bool next) {
    const auto step = next ? &QWidget::nextInFocusChain : &QWidget::previousInFocusChain;
    const QWidget* start = window()->focusWidget();
    for (QWidget* widget = (start->*step)(); widget != start; widget = (widget->*step)()) {
        if (isAncestorOf(widget) && widget->isVisible() && widget->isEnabled() &&
            (widget->focusPolicy() & Qt::TabFocus) != 0) {
            widget->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
            if (auto* scroller = findChild<QScrollArea*>())
                scroller->ensureWidgetVisible(widget);
            break;
        }
    }
    return true;
}

void Sheet::keyPressEvent(QKeyEvent* event) {
    // QDialog would let Enter press whichever button comes first, such as Block.
    if (event->matches(QKeySequence::Cancel))
        reject();
}

void Sheet::mousePressEvent(QMouseEvent* event) {
    if (!m_card->rect().contains(m_card->mapFrom(this, event->pos())))
        reject();
}

} // namespace sotto::gui
