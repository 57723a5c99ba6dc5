#pragma once

#include "client/text/spans.h"

#include <QTextLayout>

#include <memory>
#include <vector>

namespace sotto::gui {

/// Positions in a message's text; `to` is not included.
struct TextRange {
    int from = 0;
    int to = 0;

    bool isEmpty() const { return from >= to; }
};

/// A message's text, wrapped, with each paragraph in its own direction. Points count from its top left.
class MessageText {
public:
    /// Lays out about `budget` characters at most, so that the cost does not grow with the message.
    /// `text` is not empty.
    MessageText(QString text, QList<text::Span> spans, int budget, const QFont& font, QColor linkColor,
                int maxWidth);
    /// Lays out about `budget` characters more.
    void extend(int budget);

    QSize size() const { return m_size; }
    /// Whether the budget left some of the text out.
    bool isCut() const { return m_end < m_text.size(); }
    /// How much of the last line's width is in use, counted from the side where `direction` starts.
    int lastLineReach(Qt::LayoutDirection direction) const;

    /// A range that stands out, such as the selection.
    struct Mark {
        TextRange range;
        QTextCharFormat format;
    };
    /// Paints the lines that `visible` touches, with the painter's pen.
    void paint(QPainter& painter, QPoint origin, const QRect& visible, const QList<Mark>& marks) const;

    bool hidesSpoilers() const;
    void revealSpoilers() { m_isRevealed = true; }
    bool isSpoilerAt(QPoint point) const;
    /// The text of each block of code.
    QStringList codeBlocks() const;
    /// Null unless a block's button for copying is there.
    QString codeAt(QPoint point) const;

    int positionAt(QPoint point) const;
    /// Its link is empty where there is none.
    text::Span linkAt(QPoint point) const;
    QList<text::Span> links() const;

private:
    struct Paragraph {
        int start = 0;
        int top = 0;
        int bottom = 0;
        std::unique_ptr<QTextLayout> layout;
        bool isQuote = false;
    };

    /// The box of a block of code.
    struct Box {
        text::Span span;
        int top = 0;
        int bottom = 0;
    };

    void addParagraph(const QString& text, int start);
    QList<QTextLayout::FormatRange> formatsFor(TextRange range) const;
    const text::Span* spanOver(int position, text::Span::Look look) const;
    int characterAt(QPoint point) const;
    QRect copyButtonOf(const Box& box) const;
    void paintBoxes(QPainter& painter, QPoint origin) const;
    void paintCovers(QPainter& painter, QPoint origin, const Paragraph& paragraph) const;
    QPoint offsetOf(const Paragraph& paragraph) const;
    std::pair<const Paragraph*, QTextLine> lineAt(int y) const;

    QString m_text;
    QList<text::Span> m_spans;
    QFont m_font;
    QColor m_linkColor;
    int m_maxWidth;
    QSize m_size{0, 0};
    /// How much of the text is laid out.
    int m_end = 0;
    std::vector<Paragraph> m_paragraphs;
    QList<Box> m_boxes;
    bool m_isRevealed = false;
};

} // namespace sotto::gui
