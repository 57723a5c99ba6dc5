#include "client/gui/widgets/empty_state.h"

namespace sotto::gui {

EmptyState::EmptyState(const QString& icon, const QString& name)
    : m_title(makeLabel({}, "heading", name + u"Title"_s)),
      m_advice(makeLabel({}, "muted", name + u"Advice"_s)),
      m_action(makeButton({}, name + u"Action"_s, "primary")) {
    setObjectName(name);
    m_title->setAlignment(Qt::AlignCenter);
    m_advice->setAlignment(Qt::AlignCenter);

    auto* content = new QWidget;
    content->setMaximumWidth(theme::FormWidth);
    QBoxLayout* column = makeColumn({nullptr, m_title, m_advice, nullptr});
    column->insertWidget(1, makeIconView(themedIcon(icon, &theme::Colors::accentText), 44), 0,
                         Qt::AlignHCenter);
    column->insertSpacing(4, 6);
    column->insertWidget(5, m_action, 0, Qt::AlignHCenter);
    content->setLayout(column);

    QBoxLayout* row = makeRow({content});
    row->setContentsMargins(24, 8, 24, 8);
    setLayout(row);
    connect(m_action, &QPushButton::clicked, this, &EmptyState::actionChosen);
}

QPushButton* EmptyState::addLink(const QString& text, const QString& name) {
    QPushButton* link = makeButton(text, name, "quiet");
    auto* column = static_cast<QBoxLayout*>(m_action->parentWidget()->layout());
    column->insertWidget(column->count() - 1, link, 0, Qt::AlignHCenter);
    return link;
}

void EmptyState::setContent(const QString& title, const QString& advice, const QString& action) {
    m_title->setText(title);
    m_advice->setText(advice);
    m_action->setText(action);
    m_action->setVisible(!action.isEmpty());
}

} // namespace sotto::gui
