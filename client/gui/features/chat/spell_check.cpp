#include "client/gui/features/chat/spell_check.h"

#include "client/gui/theme/theme.h"
#include "client/text/spans.h"
#include "common/base/literals.h"

#include <QRegularExpression>

namespace sotto::gui {
namespace {

/// Each key checks its whole paragraph again.
constexpr qsizetype LongestCheckedParagraph = 3000;

QList<QRegularExpressionMatch> wordsToCheck(const QString& text) {
    static const QRegularExpression Word(
        uR"((?<![\w:'’])\p{L}[\p{L}\p{M}]+(?:['’]\p{L}+)*(?![\p{L}\p{N}]))"_s,
        QRegularExpression::UseUnicodePropertiesOption);
    QList<QRegularExpressionMatch> words;
    if (text.size() > LongestCheckedParagraph)
        return words;
    const QList<text::Span> spans = text::findSpans(text);
    for (const QRegularExpressionMatch& word : Word.globalMatch(text)) {
        if (std::ranges::none_of(spans, [&](const text::Span& span) {
                return span.start < word.capturedEnd() && word.capturedStart() < span.end();
            }))
            words.append(word);
    }
    return words;
}

} // namespace

SpellCheck::SpellCheck(QTextEdit& composer, Speller& speller)
    : QSyntaxHighlighter(&composer), m_composer(composer), m_speller(speller) {
    connect(&speller, &Speller::changed, this, &SpellCheck::rehighlight);
}

void SpellCheck::highlightBlock(const QString& text) {
    QTextCharFormat wrong;
    wrong.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    wrong.setUnderlineColor(theme::colors().dangerText);
    const int cursor = m_composer.textCursor().position() - currentBlock().position();
    for (const QRegularExpressionMatch& word : wordsToCheck(text)) {
        if (m_speller.isMisspelt(word.captured()) && word.capturedEnd() != cursor)
            setFormat(static_cast<int>(word.capturedStart()), static_cast<int>(word.capturedLength()), wrong);
    }
}

void SpellCheck::addSuggestions(QMenu& menu, QTextCursor cursor) {
    const QTextBlock block = cursor.block();
    const int at = cursor.positionInBlock();
    for (const QRegularExpressionMatch& word : wordsToCheck(block.text())) {
        if (at < word.capturedStart() || at > word.capturedEnd() || !m_speller.isMisspelt(word.captured()))
            continue;
        cursor.setPosition(block.position() + static_cast<int>(word.capturedStart()));
        cursor.setPosition(block.position() + static_cast<int>(word.capturedEnd()), QTextCursor::KeepAnchor);
        QAction* separator = menu.insertSeparator(menu.actions().value(0));
        for (const QString& suggestion : m_speller.suggestions(word.captured())) {
            auto* action = new QAction(suggestion, &menu);
            connect(action, &QAction::triggered, this,
                    [cursor, suggestion]() mutable { cursor.insertText(suggestion); });
            menu.insertAction(separator, action);
        }
    }
}

} // namespace sotto::gui
