#pragma once

#include "client/gui/state/speller.h"

#include <QMenu>
#include <QSyntaxHighlighter>
#include <QTextEdit>

namespace sotto::gui {

/// Underlines the misspelt words of a composer, which owns it, but for the one that is being typed.
class SpellCheck : public QSyntaxHighlighter {
    Q_OBJECT

public:
    SpellCheck(QTextEdit& composer, Speller& speller);

    /// Puts what the word at `cursor` could be at the top, if it is misspelt.
    void addSuggestions(QMenu& menu, QTextCursor cursor);

protected:
    void highlightBlock(const QString& text) override;

private:
    QTextEdit& m_composer;
    Speller& m_speller;
};

} // namespace sotto::gui
