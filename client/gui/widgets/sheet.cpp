#include "client/gui/widgets/sheet.h"

#include <QKeyEvent>

namespace sotto::gui {

Sheet::Sheet(const QString& title, const QString& name, QWidget* parent)
    : QDialog(parent), m_body(makeColumn({}, 12)) {
    setObjectName(name);
    setWindowTitle(title);
    setAttribute(Qt::WA_DeleteOnClose);

    QToolButton* close = makeIconButton(themedIcon(u"close"_s), tr("Close"), u"closeSheet"_s);
    connect(close, &QToolButton::clicked, this, &QDialog::reject);
    m_body->addLayout(makeRow({makeLabel(title, "heading"), close}));
    m_body->setContentsMargins(24, 14, 24, 22);
    m_body->setSizeConstraint(QLayout::SetNoConstraint);
    setLayout(m_body);
    setFocusPolicy(Qt::ClickFocus);
    setFocus();
}

bool Sheet::event(QEvent* event) {
    // A window's layout does not follow the height of wrapped text by itself.
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Polish) {
        const int width = std::max(theme::SheetWidth, m_body->totalMinimumSize().width());
        setFixedSize(width, m_body->totalHeightForWidth(width));
    }
    return QDialog::event(event);
}

void Sheet::keyPressEvent(QKeyEvent* event) {
    // QDialog would let Enter press whichever button comes first, such as Block.
    if (event->matches(QKeySequence::Cancel))
        reject();
}

} // namespace sotto::gui
