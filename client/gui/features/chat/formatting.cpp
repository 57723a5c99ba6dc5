#include "client/gui/features/chat/formatting.h"

#include "common/base/literals.h"

#include <QKeyEvent>

namespace sotto::gui {
namespace {

struct MarkupStyle {
    const char* name;
    QKeyCombination keys;
    QLatin1StringView before;
    /// Empty for one that starts each line.
    QLatin1StringView after;
};

constexpr auto Shifted = Qt::ControlModifier | Qt::ShiftModifier;
constexpr QKeyCombination ItalicKeys(Qt::ControlModifier, Qt::Key_I);
constexpr std::array MarkupStyles{
    MarkupStyle{QT_TRANSLATE_NOOP("sotto::gui::Formatting", "Bold"),
                QKeyCombination{Qt::ControlModifier, Qt::Key_B}, "**"_L1, "**"_L1},
    MarkupStyle{QT_TRANSLATE_NOOP("sotto::gui::Formatting", "Italic"), ItalicKeys, "_"_L1, "_"_L1},
    MarkupStyle{QT_TRANSLATE_NOOP("sotto::gui::Formatting", "Struck out"),
                QKeyCombination{Shifted, Qt::Key_X}, "~~"_L1, "~~"_L1},
    MarkupStyle{QT_TRANSLATE_NOOP("sotto::gui::Formatting", "Code"), QKeyCombination{Shifted, Qt::Key_C},
                "`"_L1, "`"_L1},
    MarkupStyle{QT_TRANSLATE_NOOP("sotto::gui::Formatting", "Spoiler"), QKeyCombination{Shifted, Qt::Key_P},
                "||"_L1, "||"_L1},
    MarkupStyle{QT_TRANSLATE_NOOP("sotto::gui::Formatting", "Link"), QKeyCombination{Shifted, Qt::Key_K},
                "["_L1, "](https://)"_L1},
    MarkupStyle{QT_TRANSLATE_NOOP("sotto::gui::Formatting", "Quote"),
                QKeyCombination{Shifted, Qt::Key_B},
                "> "_L1,
                {}},
    MarkupStyle{QT_TRANSLATE_NOOP("sotto::gui::Formatting", "List"),
                QKeyCombination{Shifted, Qt::Key_O},
                "- "_L1,
                {}},
};

void selectWholeLines(QTextCursor& cursor) {
    const int end = cursor.selectionEnd();
    cursor.setPosition(cursor.selectionStart());
    cursor.movePosition(QTextCursor::StartOfBlock);
    cursor.setPosition(end, QTextCursor::KeepAnchor);
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
}

QString withLineStarts(const QString& text, QLatin1StringView start) {
    QStringList lines = text.split(QChar::ParagraphSeparator);
    const bool hasThem = text.startsWith(start);
    for (QString& line : lines)
        line = !hasThem ? start + line : line.startsWith(start) ? line.sliced(start.size()) : line;
    return lines.join(u'\n');
}

/// Markup does not count next to a space, so that stays outside.
QString withMarks(const QString& text, const MarkupStyle& style) {
    const QString words = text.trimmed();
    const qsizetype marks = style.before.size() + style.after.size();
    const bool hasThem =
        words.size() >= marks && words.startsWith(style.before) && words.endsWith(style.after);
    return QString(text).replace(text.indexOf(words), words.size(),
                                 hasThem ? words.sliced(style.before.size(), words.size() - marks)
                                         : style.before + words + style.after);
}

} // namespace

Formatting::Formatting(QTextEdit& composer) : QObject(&composer), m_composer(composer) {
    composer.installEventFilter(this);
}

QList<std::pair<QString, QKeySequence>> Formatting::list() {
    QList<std::pair<QString, QKeySequence>> styles;
    for (const MarkupStyle& style : MarkupStyles)
        styles.append({tr(style.name), style.keys});
    return styles;
}

void Formatting::addTo(QMenu& menu) {
    std::size_t style = 0;
    for (const auto& [name, keys] : list())
        menu.addAction(name + u'\t' + keys.toString(QKeySequence::NativeText), this,
                       [this, index = style++] { apply(index); });
}

bool Formatting::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
        return false;
    const QKeyCombination keys = static_cast<QKeyEvent*>(event)->keyCombination();
    const auto* style = std::ranges::find(MarkupStyles, keys, &MarkupStyle::keys);
    // While nothing is written, those keys show the chat's info.
    if (style == MarkupStyles.end() || (keys == ItalicKeys && m_composer.document()->isEmpty()))
        return false;
    event->accept();
    if (event->type() == QEvent::KeyPress)
        apply(style - MarkupStyles.begin());
    return true;
}

void Formatting::apply(std::size_t style) {
    const MarkupStyle& marks = MarkupStyles.at(style);
    QTextCursor cursor = m_composer.textCursor();
    const bool wasEmpty = !cursor.hasSelection();
    const bool isBlock = marks.before == "`"_L1 && cursor.selectedText().contains(QChar::ParagraphSeparator);
    if (isBlock || marks.after.isEmpty())
        selectWholeLines(cursor);
    const int start = cursor.selectionStart();
    const QString chosen = cursor.selectedText();
    cursor.insertText(isBlock                 ? "```\n"_L1 + chosen + "\n```"_L1
                      : marks.after.isEmpty() ? withLineStarts(chosen, marks.before)
                                              : withMarks(chosen, marks));
    if (wasEmpty || marks.before == "["_L1)
        cursor.setPosition(cursor.position() - static_cast<int>(wasEmpty ? marks.after.size() : 1));
    else
        cursor.setPosition(start, QTextCursor::KeepAnchor);
    m_composer.setTextCursor(cursor);
    m_composer.setFocus();
}

} // namespace sotto::gui
