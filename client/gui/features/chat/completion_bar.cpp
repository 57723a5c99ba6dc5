#include "client/gui/features/chat/completion_bar.h"

#include "client/gui/features/emoji/emoji_list.h"
#include "client/gui/state/chat_naming.h"
#include "client/text/emoji_names.h"
#include "client/text/spans.h"

#include <QKeyEvent>
#include <QRegularExpression>
#include <QTextBlock>

namespace sotto::gui {
namespace {

constexpr qsizetype MostCompletions = 3;
constexpr qsizetype LongestCompleted = 64;

} // namespace

CompletionBar::CompletionBar(Composer& composer) : m_composer(composer) {
    setLayout(makeRow({}, 4));
    for (qsizetype place = 0; place < MostCompletions; ++place) {
        QPushButton* choice = m_buttons.emplace_back(makeButton({}, u"mention"_s));
        choice->setFocusPolicy(Qt::NoFocus);
        layout()->addWidget(choice);
        connect(choice, &QPushButton::clicked, this, [this, place] { complete(place); });
    }
    layout()->setAlignment(Qt::AlignLeft);
    setMinimumWidth(1);
    hide();
    composer.installEventFilter(this);
    connect(&composer, &Composer::cursorPositionChanged, this, &CompletionBar::suggest);
    connect(&composer, &Composer::textChanged, this, &CompletionBar::suggest);
}

void CompletionBar::suggest() {
    static const QRegularExpression Word(uR"((?<!\S)(?:@(\S+)|:([a-z+][a-z0-9_+-]+):?)$)"_s);
    const QTextCursor cursor = m_composer.textCursor();
    const QString before = cursor.block().text().left(cursor.positionInBlock()).right(LongestCompleted);
    const QRegularExpressionMatch word = Word.match(before);
    const auto mention = text::unfinishedMention(before);
    m_typed = mention.value_or(word.captured(1));
    m_choices = mention || !m_typed.isEmpty() ? peopleFor(m_typed) : QList<Choice>();
    if (!word.captured(2).isEmpty()) {
        m_typed = word.captured();
        m_choices = emojiFor(word.captured(2));
    }
    for (qsizetype place = 0; place < MostCompletions; ++place) {
        m_buttons[place]->setText(m_choices.value(place).label.replace(u'&', "&&"_L1));
        m_buttons[place]->setVisible(place < m_choices.size());
    }
    setVisible(!m_choices.isEmpty());
}

/// User names come first, so that no display name can take what is meant for another.
QList<CompletionBar::Choice> CompletionBar::peopleFor(const QString& typed) {
    const QString start = u' ' + m_folding.needle(typed);
    QList<Choice> byName;
    QList<Choice> byDisplayName;
    for (const auto& [name, displayName] : std::as_const(m_people)) {
        if (name.startsWith(typed))
            byName.insert(name == typed ? 0 : byName.size(), {labelOf(name, displayName), name + u' '});
        else if ((u' ' + m_folding.needle(displayName)).contains(start))
            byDisplayName.append({labelOf(name, displayName), name + u' '});
    }
    return byName + byDisplayName;
}

/// The shortest names are the plainest.
QList<CompletionBar::Choice> CompletionBar::emojiFor(const QString& typed) {
    const QString named = text::emojiNamed(typed);
    const QString start = u' ' + QString(typed).replace(u'_', u' ');
    QList<Choice> found;
    for (const auto& [symbol, name] : allEmoji()) {
        if (symbol != named && (u' ' + name).contains(start, Qt::CaseInsensitive))
            found.append({symbol + u' ' + name, symbol});
    }
    std::ranges::stable_sort(found, {}, [](const Choice& choice) { return choice.label.size(); });
    if (!named.isEmpty())
        found.prepend({named + u' ' + typed, named});
    return found;
}

void CompletionBar::complete(qsizetype place) {
    QTextCursor cursor = m_composer.textCursor();
    cursor.setPosition(cursor.position() - static_cast<int>(m_typed.size()), QTextCursor::KeepAnchor);
    cursor.insertText(QString(m_choices.at(place).insertion));
}

bool CompletionBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress || isHidden())
        return false;
    const auto* press = static_cast<QKeyEvent*>(event);
    const bool isEnter = (press->key() == Qt::Key_Return || press->key() == Qt::Key_Enter) &&
                         !press->modifiers().testFlag(Qt::ShiftModifier);
    const bool isHalfTyped = !m_typed.isEmpty() && m_choices.front().insertion != m_typed + u' ';
    if (press->key() != Qt::Key_Tab && !(isEnter && isHalfTyped))
        return false;
    complete(0);
    return true;
}

} // namespace sotto::gui
