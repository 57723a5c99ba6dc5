#include "client/gui/features/timeline/message_text.h"

#include "client/gui/theme/icons.h"
#include "client/text/graphemes.h"
#include "common/base/literals.h"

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
constexpr int QuoteIndent = 12;
constexpr int BoxPadding = 8;
constexpr int BoxHeader = 24;
constexpr int NarrowestBox = 160;

using Look = text::Span::Look;

QColor tintOf(QColor accent) {
    accent.setAlpha(34);
    return accent;
}

QTextCharFormat formatOf(const text::Span& span, const QFont& font, const QColor& accent) {
    QTextCharFormat format;
    if (!span.mention.isEmpty() || !span.link.isEmpty()) {
        format.setForeground(accent);
        span.link.isEmpty() ? format.setFontWeight(QFont::DemiBold) : format.setFontUnderline(true);
        return format;
    }
    switch (span.look) {
    case Look::Bold: format.setFontWeight(QFont::Bold); break;
    case Look::Italic: format.setFontItalic(true); break;
    case Look::Struck: format.setFontStrikeOut(true); break;
    case Look::Code: format.setBackground(tintOf(accent)); [[fallthrough]];
    case Look::Block:
        format.setFont(theme::codeFont(font), QTextCharFormat::FontPropertiesSpecifiedOnly);
        break;
    default: break;
    }
    return format;
}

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

/// The width of a list item's bullet or number, with the spaces around it.
int hangingIndentOf(const QString& item, const QFont& font) {
    const auto marker =
        std::ranges::find_if_not(item, [](QChar unit) { return unit.isSpace(); }) - item.begin();
    return QFontMetrics(font).horizontalAdvance(item.left(item.indexOf(u' ', marker) + 1));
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
    const text::Span* block = spanOver(start, Look::Block);
    const text::Span* item = spanOver(start, Look::Item);
    const bool isQuote = spanOver(start, Look::Quote) != nullptr;
    if (block != nullptr && block->start == start) {
        m_boxes.append({*block, m_size.height() + 3});
        m_size += QSize(0, BoxHeader + 3);
    }
    const int padding = block != nullptr ? BoxPadding : 0;
    int indent = isQuote ? QuoteIndent : padding;
    int height = 0;
    layout->beginLayout();
    for (QTextLine line = layout->createLine(); line.isValid(); line = layout->createLine()) {
        line.setLineWidth(m_maxWidth - indent - padding);
        line.setPosition(QPoint(rightToLeft ? padding : indent, height + (LineGap / 2)));
        height += qCeil(line.height()) + LineGap;
        m_size.setWidth(
            std::clamp(qCeil(line.naturalTextWidth()) + indent + padding, m_size.width(), m_maxWidth));
        if (item != nullptr && indent == 0)
            indent = std::min(hangingIndentOf(text, m_font), m_maxWidth / 2);
    }
    layout->endLayout();
    m_paragraphs.push_back({start, m_size.height(), m_size.height() + height, std::move(layout), isQuote});
    m_size.rheight() += height;
    if (block == nullptr || m_boxes.isEmpty())
        return;
    const int below = start + text.size() + 1 >= block->end() ? BoxPadding : 0;
    m_boxes.last().bottom = m_size.height() + (below / 2);
    m_size = (m_size + QSize(0, below)).expandedTo({std::min(NarrowestBox, m_maxWidth), 0});
}

const text::Span* MessageText::spanOver(int position, text::Span::Look look) const {
    const auto found = std::ranges::find_if(m_spans, [&](const text::Span& span) {
        return span.start <= position && position < span.end() && span.is(look);
    });
    return found == m_spans.end() ? nullptr : &*found;
}

QList<QTextLayout::FormatRange> MessageText::formatsFor(TextRange range) const {
    QList<QTextLayout::FormatRange> formats;
    for (const text::Span& span : m_spans) {
        if (const int from = std::max(span.start, range.from); from < std::min(span.end(), range.to))
            formats.append({from - range.from, std::min(span.end(), range.to) - from,
                            formatOf(span, m_font, m_linkColor)});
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
    if (!m_boxes.isEmpty() && m_boxes.last().span.end() >= m_end)
        return m_maxWidth;
    if (runsRightToLeft(last) != (direction == Qt::RightToLeft))
        return m_size.width();
    const QTextLine line = last.lineAt(last.lineCount() - 1);
    return qCeil(line.naturalTextWidth() + m_maxWidth - line.width());
}

QPoint MessageText::offsetOf(const Paragraph& paragraph) const {
    return {runsRightToLeft(*paragraph.layout) ? m_size.width() - m_maxWidth : 0, paragraph.top};
}

void MessageText::paint(QPainter& painter, QPoint origin, const QRect& visible,
                        const QList<Mark>& marks) const {
    paintBoxes(painter, origin);
    auto paragraph =
        std::ranges::lower_bound(m_paragraphs, visible.top() - origin.y(), {}, &Paragraph::bottom);
    for (; paragraph != m_paragraphs.end() && origin.y() + paragraph->top <= visible.bottom(); ++paragraph) {
        QList<QTextLayout::FormatRange> selections;
        for (const auto& [range, format] : marks) {
            const int from = std::max(range.from - paragraph->start, 0);
            const int to =
                std::min(range.to - paragraph->start, static_cast<int>(paragraph->layout->text().size()));
            if (from < to)
                selections.append({from, to - from, format});
        }
        if (paragraph->isQuote)
            painter.fillRect(origin.x() + (runsRightToLeft(*paragraph->layout) ? m_size.width() - 3 : 0),
                             origin.y() + paragraph->top, 3, paragraph->bottom - paragraph->top, m_linkColor);
        paragraph->layout->draw(&painter, origin + offsetOf(*paragraph), selections, visible);
        paintCovers(painter, origin + offsetOf(*paragraph), *paragraph);
    }
}

QRect MessageText::copyButtonOf(const Box& box) const {
    return {m_size.width() - BoxHeader - 2, box.top + 1, BoxHeader, BoxHeader};
}

void MessageText::paintBoxes(QPainter& painter, QPoint origin) const {
    for (const Box& box : m_boxes) {
        painter.save();
        painter.translate(origin);
        painter.setPen(Qt::NoPen);
        painter.setBrush(tintOf(m_linkColor));
        painter.drawRoundedRect(0, box.top, m_size.width(), box.bottom - box.top, 8, 8);
        painter.setPen(m_linkColor);
        painter.setFont(theme::captionFont(m_font));
        painter.drawText(QRect(BoxPadding, box.top, m_size.width() - BoxHeader - BoxPadding, BoxHeader),
                         Qt::AlignAbsolute | Qt::AlignLeft | Qt::AlignVCenter, box.span.label);
        paintIcon(painter, copyButtonOf(box).adjusted(4, 4, -4, -4), u"copy"_s, m_linkColor);
        painter.restore();
    }
}

void MessageText::paintCovers(QPainter& painter, QPoint origin, const Paragraph& paragraph) const {
    for (const text::Span& span : m_isRevealed ? QList<text::Span>() : m_spans) {
        const int from = std::max(span.start - paragraph.start, 0);
        const int to =
            std::min(span.end() - paragraph.start, static_cast<int>(paragraph.layout->text().size()));
        for (int index = 0; from < to && span.is(Look::Spoiler) && index < paragraph.layout->lineCount();
             ++index) {
            const QTextLine line = paragraph.layout->lineAt(index);
            const int first = std::max(from, line.textStart());
            const int count = std::min(to, line.textStart() + line.textLength()) - first;
            for (const QGlyphRun& run : count > 0 ? line.glyphRuns(first, count) : QList<QGlyphRun>()) {
                const QRectF cover(run.boundingRect().left() - 1, line.y(), run.boundingRect().width() + 2,
                                   line.height() + 1);
                painter.fillRect(cover.translated(origin).toAlignedRect(), theme::colors().outline);
            }
        }
    }
}

bool MessageText::hidesSpoilers() const {
    return !m_isRevealed &&
           std::ranges::any_of(m_spans, [](const text::Span& span) { return span.is(Look::Spoiler); });
}

bool MessageText::isSpoilerAt(QPoint point) const {
    return !m_isRevealed && spanOver(characterAt(point), Look::Spoiler) != nullptr;
}

QStringList MessageText::codeBlocks() const {
    QStringList blocks;
    for (const Box& box : m_boxes)
        blocks.append(m_text.sliced(box.span.start, box.span.length));
    return blocks;
}

QString MessageText::codeAt(QPoint point) const {
    const auto box =
        std::ranges::find_if(m_boxes, [&](const Box& each) { return copyButtonOf(each).contains(point); });
    return box == m_boxes.end() ? QString() : m_text.sliced(box->span.start, box->span.length);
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

/// -1 where there is none.
int MessageText::characterAt(QPoint point) const {
    const auto [paragraph, line] = lineAt(point.y());
    const QPoint inside = point - offsetOf(*paragraph);
    return line.naturalTextRect().contains(inside)
               ? paragraph->start + line.xToCursor(inside.x(), QTextLine::CursorOnCharacter)
               : -1;
}

text::Span MessageText::linkAt(QPoint point) const {
    const int position = characterAt(point);
    const auto span = std::ranges::find_if(m_spans, [position](const text::Span& each) {
        return position >= each.start && position < each.end() && !each.link.isEmpty();
    });
    return span == m_spans.end() || isSpoilerAt(point) ? text::Span() : *span;
}

QList<text::Span> MessageText::links() const {
    QList<text::Span> links = m_spans;
    links.removeIf([](const text::Span& span) { return span.link.isEmpty(); });
    return links;
}

} // namespace sotto::gui
