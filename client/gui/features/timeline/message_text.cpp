#include "client/gui/features/timeline/message_text.h"

#include "client/gui/theme/theme.h"
#include "client/text/graphemes.h"

#include <QPainter>
#include <QtMath>

#include <numeric>

namespace sotto::gui {
namespace {

// Budgets count in ordinary characters.
/// Laying out one paragraph takes more than linear time, so one that costs more than this is broken up.
constexpr int LongestParagraph = 2000;
constexpr int ParagraphCost = 40;
/// For each half of an emoji, whose picture Qt decodes every time that it measures one.
constexpr int SurrogateCost = 10;
constexpr int LineGap = 2;

int costOf(QChar unit) {
    return unit.isSurrogate() ? SurrogateCost : 1;
}

/// The start of `rest`, up to its first line break or to a good place within LongestParagraph.
QStringView nextParagraph(QStringView rest) {
    qsizetype length = 0;
    for (int cost = 0; length < rest.size() && rest[length] != u'\n' && cost < LongestParagraph; ++length)
        cost += costOf(rest[length]);
    const QStringView window = rest.first(length);
    if (length == rest.size() || rest[length] == u'\n')
        return window;
    if (const qsizetype space = window.lastIndexOf(u' '); space > length / 2)
        return window.first(space + 1);
    const QStringView whole = text::startOf(rest, length);
    return whole.size() > length / 2 ? whole : window.chopped(window.back().isHighSurrogate() ? 1 : 0);
}

bool runsRightToLeft(const QTextLayout& layout) {
    return layout.textOption().textDirection() == Qt::RightToLeft;
}

} // namespace

MessageText::MessageText(QString text, QList<text::Span> spans, int budget, const QFont& font,
                         QColor linkColor, int maxWidth)
    : m_text(std::move(text)), m_spans(std::move(spans)), m_font(font), m_linkColor(linkColor),
      m_maxWidth(maxWidth) {
    extend(budget);
}

void MessageText::extend(int budget) {
    while (budget > 0 && isCut()) {
        const QStringView paragraph = nextParagraph(QStringView(m_text).sliced(m_end));
        addParagraph((paragraph.endsWith(u'\r') ? paragraph.chopped(1) : paragraph).toString(), m_end);
        budget -=
            std::transform_reduce(paragraph.begin(), paragraph.end(), ParagraphCost, std::plus(), costOf);
        m_end += static_cast<int>(paragraph.size());
        if (isCut() && m_text.at(m_end) == u'\n')
            ++m_end;
    }
}

void MessageText::addParagraph(const QString& text, int start) {
    const bool rightToLeft = text.isRightToLeft();
    QTextOption option(rightToLeft ? Qt::AlignRight : Qt::AlignLeft);
    option.setTextDirection(rightToLeft ? Qt::RightToLeft : Qt::LeftToRight);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setTabStopDistance(m_font.pixelSize() * 2);

    auto layout = std::make_unique<QTextLayout>(text, m_font);
    layout->setTextOption(option);
    layout->setCacheEnabled(true);
    layout->setFormats(formatsFor({start, start + static_cast<int>(text.size())}));
    int height = 0;
    layout->beginLayout();
    for (QTextLine line = layout->createLine(); line.isValid(); line = layout->createLine()) {
        line.setLineWidth(m_maxWidth);
        line.setPosition(QPoint(0, height + (LineGap / 2)));
        height += qCeil(line.height()) + LineGap;
        m_size.setWidth(std::clamp(qCeil(line.naturalTextWidth()), m_size.width(), m_maxWidth));
    }
    layout->endLayout();
    m_paragraphs.push_back({start, m_size.height(), m_size.height() + height, std::move(layout)});
    m_size.rheight() += height;
}

QList<QTextLayout::FormatRange> MessageText::formatsFor(TextRange range) const {
    QList<QTextLayout::FormatRange> formats;
    auto span = std::ranges::partition_point(
        m_spans, [range](const text::Span& each) { return each.start + each.length <= range.from; });
    for (; span != m_spans.end() && span->start < range.to; ++span) {
        QTextCharFormat format;
        if (!span->mention.isEmpty()) {
            format.setFontWeight(QFont::DemiBold);
            format.setForeground(m_linkColor);
        } else if (span->link.isEmpty()) {
            format.setFont(theme::codeFont(m_font));
        } else {
            format.setFontUnderline(true);
            format.setForeground(m_linkColor);
        }
        const int from = std::max(span->start, range.from);
        formats.append({from - range.from, std::min(span->start + span->length, range.to) - from, format});
    }
    // U+FE0F asks for the character before it in colour. Keycaps, which start with a digit, stay text.
    // A change of font would split a sequence that U+200D joins.
    const auto isJoined = [this](int at) { return at >= 0 && at < m_text.size() && m_text[at] == u'\u200d'; };
    QTextCharFormat emoji;
    emoji.setFont(theme::emojiFont(m_font));
    for (int at = range.from + 1; at < range.to; ++at) {
        if (m_text[at] == u'\ufe0f' && m_text[at - 1].isSymbol() && !isJoined(at - 2) && !isJoined(at + 1))
            formats.append({at - 1 - range.from, 2, emoji});
    }
    return formats;
}

int MessageText::lastLineReach(Qt::LayoutDirection direction) const {
    const QTextLayout& last = *m_paragraphs.back().layout;
    if (runsRightToLeft(last) != (direction == Qt::RightToLeft))
        return m_size.width();
    return qCeil(last.lineAt(last.lineCount() - 1).naturalTextWidth());
}

QPoint MessageText::offsetOf(const Paragraph& paragraph) const {
    return {runsRightToLeft(*paragraph.layout) ? m_size.width() - m_maxWidth : 0, paragraph.top};
}

void MessageText::paint(QPainter& painter, QPoint origin, const QRect& visible, TextRange selection,
                        const QTextCharFormat& selectionFormat) const {
    auto paragraph =
        std::ranges::lower_bound(m_paragraphs, visible.top() - origin.y(), {}, &Paragraph::bottom);
    for (; paragraph != m_paragraphs.end() && origin.y() + paragraph->top <= visible.bottom(); ++paragraph) {
        const int from = std::max(selection.from - paragraph->start, 0);
        const int to =
            std::min(selection.to - paragraph->start, static_cast<int>(paragraph->layout->text().size()));
        QList<QTextLayout::FormatRange> selections;
        if (from < to)
            selections.append({from, to - from, selectionFormat});
        paragraph->layout->draw(&painter, origin + offsetOf(*paragraph), selections, visible);
    }
}

std::pair<const MessageText::Paragraph*, QTextLine> MessageText::lineAt(int y) const {
    const auto found = std::ranges::upper_bound(m_paragraphs, y, {}, &Paragraph::bottom);
    const Paragraph& paragraph = found == m_paragraphs.end() ? m_paragraphs.back() : *found;
    int line = paragraph.layout->lineCount() - 1;
    while (line > 0 && paragraph.top + paragraph.layout->lineAt(line).y() > y)
        --line;
    return {&paragraph, paragraph.layout->lineAt(line)};
}

int MessageText::positionAt(QPoint point) const {
    if (point.y() < 0)
        return 0;
    const auto [paragraph, line] = lineAt(point.y());
    if (point.y() >= m_size.height())
        return paragraph->start + line.textStart() + line.textLength();
    return paragraph->start + line.xToCursor(point.x() - offsetOf(*paragraph).x());
}

QUrl MessageText::linkAt(QPoint point) const {
    const auto [paragraph, line] = lineAt(point.y());
    const QPoint inside = point - offsetOf(*paragraph);
    if (!line.naturalTextRect().contains(inside))
        return {};
    const int position = paragraph->start + line.xToCursor(inside.x(), QTextLine::CursorOnCharacter);
    const auto span = std::ranges::find_if(m_spans, [position](const text::Span& each) {
        return position >= each.start && position < each.start + each.length;
    });
    return span == m_spans.end() ? QUrl() : span->link;
}

QList<QUrl> MessageText::links() const {
    QList<QUrl> links;
    for (const text::Span& span : m_spans) {
        if (!span.link.isEmpty())
            links.append(span.link);
    }
    return links;
}

} // namespace sotto::gui
