#include "client/gui/features/welcome/form_screen.h"

namespace sotto::gui {

FormScreen::FormScreen(const QString& name, const QString& title, const QString& advice) {
    setObjectName(name);
    QLabel* heading = makeLabel(title, "title");
    QLabel* explanation = makeLabel(advice, "muted", name + u"Advice"_s);
    heading->setAlignment(Qt::AlignCenter);
    explanation->setAlignment(Qt::AlignCenter);

    m_form = makeColumn({heading, explanation}, 6);
    m_form->insertWidget(0, makeIconView(logoIcon(), 56), 0, Qt::AlignHCenter);
    m_form->insertSpacing(1, 4);
    m_form->addSpacing(8);

    auto* column = new QWidget;
    column->setLayout(m_form);
    column->setMaximumWidth(theme::widthForText(theme::FormWidth));
    setLayout(makeColumn({makeCentredScroller(column)}));
}

} // namespace sotto::gui
