#include "client/gui/features/chat/composer.h"

#include "client/gui/features/files/attachments.h"
#include "client/gui/theme/theme.h"
#include "common/protocol/limits.h"

#include <QAbstractTextDocumentLayout>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QMimeData>
#include <QRegularExpression>
#include <QTextBlock>
#include <QtMath>

namespace sotto::gui {

Composer::Composer() {
    setObjectName(u"composer"_s);
    setAccessibleName(tr("Message"));
    setPlaceholderText(tr("Write a message…"));
    setAcceptRichText(false);
    setTabChangesFocus(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(2);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &Composer::fitHeight);
    fitHeight();
}

QString Composer::text() const {
    return document()->toRawText().replace(QChar::ParagraphSeparator, u'\n');
}

void Composer::load(const QString& text) {
    m_submitAfterCommit = false;
    clear();
    chooseWrapping(text);
    setPlainText(text);
    moveCursor(QTextCursor::End);
}

QString Composer::preedit() const {
    return textCursor().block().layout()->preeditAreaText();
}

void Composer::keyPressEvent(QKeyEvent* event) {
    m_submitAfterCommit = false;
    if (event->matches(QKeySequence::MoveToPreviousLine) && document()->isEmpty() && preedit().isEmpty()) {
        Q_EMIT lastEditRequested();
    } else if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        QTextEdit::keyPressEvent(event);
    } else if (const QString composing = preedit(); !composing.isEmpty()) {
        // In Japanese or Chinese, this Enter only confirms a word. Korean has nothing to confirm: its last
        // syllable is always still being composed, and Enter means "send".
        m_submitAfterCommit = composing.back().script() == QChar::Script_Hangul &&
                              !event->modifiers().testFlag(Qt::ShiftModifier);
        QGuiApplication::inputMethod()->commit();
    } else if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        insertPlainText(u"\n"_s);
        ensureCursorVisible();
    } else {
        Q_EMIT submitted();
    }
}

void Composer::inputMethodEvent(QInputMethodEvent* event) {
    QTextEdit::inputMethodEvent(event);
    if (!event->commitString().isEmpty() && std::exchange(m_submitAfterCommit, false) && preedit().isEmpty())
        Q_EMIT submitted();
}

bool Composer::canInsertFromMimeData(const QMimeData* source) const {
    return source->hasText() || Attachments::areIn(*source);
}

void Composer::insertFromMimeData(const QMimeData* source) {
    if (Attachments::areIn(*source)) {
        Q_EMIT filesOffered(source);
        return;
    }
    const QString pasted = source->text().replace("\r\n"_L1, "\n"_L1);
    const QTextCursor cursor = textCursor();
    const QString result =
        text().replace(cursor.selectionStart(), cursor.selectionEnd() - cursor.selectionStart(), pasted);
    if (result.toUtf8().size() > protocol::MaxTextSize) {
        Q_EMIT overflowed(pasted);
        return;
    }
    chooseWrapping(result);
    insertPlainText(pasted);
    ensureCursorVisible();
}

void Composer::changeEvent(QEvent* event) {
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        fitHeight();
}

void Composer::chooseWrapping(const QString& text) {
    // Looking for a place to break such a word takes Qt a time that grows with the square of its length.
    static const QRegularExpression endlessWord(u"(?<!\\S)\\S{2000}"_s);
    setWordWrapMode(text.contains(endlessWord) ? QTextOption::WrapAnywhere
                                               : QTextOption::WrapAtWordBoundaryOrAnywhere);
}

void Composer::fitHeight() {
    constexpr int Padding = 6;
    const int oneLine = fontMetrics().height() + (2 * qCeil(document()->documentMargin()));
    const int wanted = std::max(qCeil(document()->size().height()), oneLine) + (2 * Padding);
    setViewportMargins(0, Padding, 0, Padding);
    setVerticalScrollBarPolicy(wanted > theme::ComposerMaxHeight ? Qt::ScrollBarAlwaysOn
                                                                 : Qt::ScrollBarAlwaysOff);
    setFixedHeight(std::clamp(wanted, theme::ComposerMinHeight, theme::ComposerMaxHeight));
}

} // namespace sotto::gui
