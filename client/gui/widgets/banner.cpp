#include "client/gui/widgets/banner.h"

namespace sotto::gui {

Banner::Banner(const QString& icon, const QString& name)
    : m_text(makeLabel({}, "warning", name + u"Text"_s)) {
    setObjectName(name);
    setLook(this, "banner");
    QBoxLayout* row =
        makeRow({makeIconView(themedIcon(icon, &theme::Colors::warningText), theme::IconSize), m_text});
    row->setStretchFactor(m_text, 1);
    row->setContentsMargins(16, 6, 8, 6);
    setLayout(row);
    hide();
}

void Banner::setText(const QString& text) {
    setVisible(!text.isEmpty());
    showMessage(m_text, text);
}

void Banner::addButton(QAbstractButton* button) {
    layout()->addWidget(button);
}

} // namespace sotto::gui
