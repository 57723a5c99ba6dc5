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

Sheet::Sheet(const QString& title, const QString& name, QWidget* opener, Place place)
    : QDialog(screenOf(opener)), m_place(place), m_opener(opener), m_card(new QWidget(this)),
      m_body(makeColumn({}, 12)),
      m_close(makeIconButton(themedIcon(u"close"_s), tr("Close"), u"closeSheet"_s)),
      m_title(makeRow({makeLabel(title, "heading"), m_close}, 0)),
      m_focusBefore(opener->window()->focusWidget()) {
    setWindowFlags(Qt::Widget);
    setObjectName(name);
    setAccessibleName(title);
    setAttribute(Qt::WA_DeleteOnClose);
    setFocusPolicy(Qt::ClickFocus);
    connect(m_close, &QToolButton::clicked, this, &QDialog::reject);
    m_title->setStretch(0, 1);
    m_body->addLayout(m_title);
    m_card->setLayout(m_body);
    if (place == Place::Dialog) {
        m_body->setContentsMargins(24, 14, 24, 22);
        m_card->setFixedWidth(std::min(theme::widthForText(theme::SheetWidth), parentWidget()->width() - 16));
    } else {
        m_body->setContentsMargins(14, 9, 10, 12);
    }
}

bool Sheet::covers(QWidget* widget) {
    return std::ranges::any_of(
        screenOf(widget)->findChildren<Sheet*>(Qt::FindDirectChildrenOnly),
        [](const Sheet* sheet) { return sheet->isVisible() && sheet->m_place != Place::Popover; });
}

void Sheet::open() {
    QWidget* const first = focusWidget() ? focusWidget() : this;
    if (m_place == Place::Side) {
        fill();
        parentWidget()->findChild<SideSlot*>()->hold(*this);
    } else {
        parentWidget()->installEventFilter(this);
        setGeometry(parentWidget()->rect());
    }
    if (m_place == Place::Page) {
        setLook(this, "surface");
        setLayout(makeColumn({m_card}));
    } else if (m_place == Place::Popover) {
        placeAtOpener();
    } else if (m_place == Place::Dialog) {
        setLook(this, "scrim");
        setLook(m_card, "sheet");
        setLayout(makeColumn({makeCentredScroller(m_card)}));
    }
    show();
    raise();
    first->setFocus();
    for (Sheet* other : parentWidget()->findChildren<Sheet*>(Qt::FindDirectChildrenOnly)) {
        if (other != this && m_place == Place::Dialog && other->m_place == Place::Dialog &&
            other->m_card->isVisible())
            m_covered = other;
    }
    if (m_covered)
        m_covered->setCovered(true);
}

void Sheet::openIn(QWidget& page) {
    m_place = Place::Section;
    m_close->hide();
    m_body->setContentsMargins(14, 6, 14, 14);
    m_card->setMinimumWidth(0);
    m_card->setMaximumWidth(theme::widthForText(theme::SheetWidth) + 80);
    fill();
    page.layout()->addWidget(this);
    show();
    (focusWidget() ? focusWidget() : this)->setFocus();
}

/// What cannot grow stays at the top.
void Sheet::fill() {
    m_body->addStretch();
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidget(m_card);
    m_card->setAutoFillBackground(false);
    setLayout(makeColumn({scroller}));
}

void Sheet::placeAtOpener() {
    constexpr int Gap = 6;
    setLook(m_card, "popover");
    m_card->setFixedWidth(std::min(theme::SidePaneWidth, width() - (2 * Gap)));
    m_card->adjustSize();
    const QRect anchor(m_opener->mapTo(parentWidget(), QPoint()), m_opener->size());
    const int top =
        anchor.top() > m_card->height() + Gap ? anchor.top() - Gap - m_card->height() : anchor.bottom() + Gap;
    m_card->move(
        std::clamp(anchor.center().x() - (m_card->width() / 2), Gap, width() - m_card->width() - Gap),
        std::clamp(top, 0, std::max(height() - m_card->height() - Gap, 0)));
}

void Sheet::addToTitle(QWidget* control) {
    m_title->insertWidget(m_title->count() - 1, control);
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
    if (m_place == Place::Dialog)
        m_card->setFixedWidth(std::max(m_card->width(), std::min(width + margins.left() + margins.right(),
                                                                 parentWidget()->width() - 16)));
}

void Sheet::done(int result) {
    if (m_covered)
        m_covered->setCovered(false);
    // Not to whichever button is next in line, where a stray key would press it.
    const bool hadFocus =
        m_place != Place::Side || window()->focusWidget() == this || isAncestorOf(window()->focusWidget());
    const auto giveFocusBack = [before = m_focusBefore, screen = screenOf(this)] {
        (before && before->isVisible() ? before.get() : screen)->setFocus();
    };
    if (hadFocus)
        giveFocusBack();
    // The chat that a pane has pushed aside shows only now.
    const bool isSide = m_place == Place::Side;
    QDialog::done(result);
    if (hadFocus && isSide)
        giveFocusBack();
}

bool Sheet::event(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || m_place == Place::Side)
        return QDialog::event(event);
    const QKeyCombination keys = static_cast<QKeyEvent*>(event)->keyCombination();
    event->setAccepted(keys != LockKeys && keys != QuitKeys && keys != CloseKeys && keys != AnswerKeys);
    return true;
}

bool Sheet::eventFilter(QObject* watched, QEvent* event) {
    if (watched == parent() && event->type() == QEvent::Resize)
        setGeometry(parentWidget()->rect());
    return false;
}

bool Sheet::focusNextPrevChild(bool next) {
    if (m_place == Place::Section)
        return QDialog::focusNextPrevChild(next);
    const auto step = next ? &QWidget::nextInFocusChain : &QWidget::previousInFocusChain;
    const QWidget* start = window()->focusWidget();
    for (QWidget* widget = (start->*step)(); widget != start; widget = (widget->*step)()) {
        if (isAncestorOf(widget) && widget->isVisible() && widget->isEnabled() &&
            (widget->focusPolicy() & Qt::TabFocus) != 0) {
            widget->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
            for (QScrollArea* scroller : findChildren<QScrollArea*>())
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
    if (m_place <= Place::Popover && !m_card->rect().contains(m_card->mapFrom(this, event->pos())))
        reject();
}

SideSlot::SideSlot() {
    setLayout(makeColumn({}));
    setLook(this, "surface");
    hide();
}

void SideSlot::hold(Sheet& sheet) {
    if (Sheet* before = std::exchange(m_sheet, &sheet))
        before->reject();
    layout()->addWidget(&sheet);
    connect(&sheet, &QDialog::finished, this, [this, closed = &sheet] {
        if (m_sheet == closed) {
            m_sheet = nullptr;
            Q_EMIT changed();
        }
    });
    Q_EMIT changed();
}

} // namespace sotto::gui
