#include "client/gui/features/chat/mention_bar.h"

#include "client/text/spans.h"

#include <QKeyEvent>
#include <QTextBlock>

namespace sotto::gui {

MentionBar::MentionBar(Composer& composer) : m_composer(composer) {
    setLayout(makeRow({}, 4));
    for (int place = 0; place < 3; ++place) {
        QPushButton* choice = makeButton({}, u"mention"_s);
        choice->setFocusPolicy(Qt::NoFocus);
        layout()->addWidget(choice);
        connect(choice, &QPushButton::clicked, this, [this, choice] { complete(choice->text()); });
        m_choices << choice;
    }
    layout()->setAlignment(Qt::AlignLeft);
    setMinimumWidth(1);
    hide();
    composer.installEventFilter(this);
    connect(&composer, &Composer::cursorPositionChanged, this, &MentionBar::suggest);
    connect(&composer, &Composer::textChanged, this, &MentionBar::suggest);
}

void MentionBar::suggest() {
    const QTextCursor cursor = m_composer.textCursor();
    const auto typed = text::unfinishedMention(cursor.block().text().left(cursor.positionInBlock()));
    m_typed = typed.value_or(QString());
    QStringList matches = typed ? m_names : QStringList();
    matches.removeIf([this](const QString& name) { return !name.startsWith(m_typed); });
    for (qsizetype place = 0; place < m_choices.size(); ++place) {
        m_choices[place]->setText(matches.value(place));
        m_choices[place]->setVisible(place < matches.size());
    }
    setVisible(!matches.isEmpty());
}

void MentionBar::complete(const QString& name) {
    QTextCursor cursor = m_composer.textCursor();
    cursor.movePosition(QTextCursor::PreviousCharacter, QTextCursor::KeepAnchor,
                        static_cast<int>(m_typed.size()));
    cursor.insertText(name + u' ');
}

bool MentionBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress || isHidden())
        return false;
    const auto* press = static_cast<QKeyEvent*>(event);
    const bool isEnter = (press->key() == Qt::Key_Return || press->key() == Qt::Key_Enter) &&
                         !press->modifiers().testFlag(Qt::ShiftModifier);
    const bool isHalfTyped = !m_typed.isEmpty() && !m_names.contains(m_typed, Qt::CaseInsensitive);
    if (press->key() != Qt::Key_Tab && !(isEnter && isHalfTyped))
        return false;
    complete(m_choices.front()->text());
    return true;
}

} // namespace sotto::gui
