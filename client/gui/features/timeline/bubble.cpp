#include "client/gui/features/timeline/bubble.h"

#include "client/gui/state/entry_wording.h"
#include "client/gui/theme/theme.h"
#include "client/text/graphemes.h"

#include <QLocale>
#include <QStyle>

namespace sotto::gui {
namespace {

constexpr int FirstTextBudget = 1900;
constexpr int LargestTextStep = 24000;
constexpr int PartGap = 5;
constexpr qsizetype MostChips = 12;

/// Up to three emoji with nothing else are twice as large.
QFont fontOfBody(const core::Entry& entry, QFont font) {
    constexpr qsizetype MostLargeEmoji = 3;
    if (entry.file || entry.formatted)
        return font;
    if (entry.kind == core::EntryKind::Poll)
        return theme::strongFont(font);
    const QList<QStringView> start = text::graphemesOf(QStringView(entry.text).trimmed(), MostLargeEmoji + 1);
    if (start.size() <= MostLargeEmoji && std::ranges::all_of(start, text::isEmoji))
        font.setPixelSize(2 * font.pixelSize());
    return font;
}

} // namespace

Bubble::Bubble(const core::Entry& entry, const QFont& font)
    : m_entry(entry), m_font(font), m_clock(EntryWording::clock(EntryWording::localTime(entry).time())),
      m_media(mediaKindOf(entry)), m_budget(FirstTextBudget) {}

void Bubble::showMore() {
    const int more = std::min(3 * m_budget, LargestTextStep);
    m_budget += more;
    m_text->extend(more);
}

/// Adds a part below the others, at the start of its line.
QRect Bubble::stack(QSize size, int gap) {
    const QRect rect({0, m_size.height()}, size);
    m_size = {std::max(m_size.width(), size.width()), m_size.height() + size.height() + gap};
    return rect;
}

void Bubble::layOut(const Style& style) {
    m_style = style;
    m_size = {0, 0};
    m_sender = m_forwarded = m_quote = m_picture = m_file = m_name = m_track = m_time = m_textRect =
        m_note = {};
    if (isBare()) {
        layOutBare();
        return;
    }
    const int maxWidth = style.maxWidth - (2 * theme::BubblePaddingX);
    const QFontMetrics caption(theme::strongFont(theme::captionFont(m_font)));
    if (!style.sender.isEmpty())
        m_sender =
            stack({std::min(caption.horizontalAdvance(style.sender) + 2, maxWidth), caption.height()}, 2);
    if (m_entry.forwarded && !style.joinsPrevious)
        m_forwarded =
            stack({std::min(caption.horizontalAdvance(tr("Forwarded")) + 2, maxWidth), caption.height()}, 2);
    if (m_entry.quote) {
        const int widest =
            std::max(caption.horizontalAdvance(quoteText()), caption.horizontalAdvance(m_entry.quote->from));
        m_quote = stack({std::min(widest + 20, maxWidth), (2 * caption.height()) + 10}, PartGap);
    }
    // The caption of an album stands above its first picture, so that the pictures stay together.
    const bool leadsAlbum = style.tile.isValid() && style.joinsNext;
    if (leadsAlbum) {
        layOutText(maxWidth);
        stack({0, 0}, m_text ? PartGap : 0);
    }
    layOutFile(maxWidth);
    layOutNote(maxWidth);
    if (!leadsAlbum)
        layOutText(m_picture.isNull()
                       ? maxWidth
                       : std::max(m_picture.width(), std::min(maxWidth, theme::PictureMaxSide)));
    layOutOptions(maxWidth);
    int reach = maxWidth;
    if (m_text && !leadsAlbum && m_options.isEmpty())
        reach = m_text->lastLineReach(style.direction);
    else if (!m_file.isNull())
        reach = m_note.isNull() ? m_time.right() : m_note.right();
    layOutStatus(m_entry.reactions.isEmpty() ? reach : layOutChips(maxWidth), maxWidth);
    finishLayout();
}

void Bubble::layOutText(int maxWidth) {
    if (m_entry.words().isEmpty())
        return;
    if (!m_text || maxWidth != m_wrapWidth) {
        m_wrapWidth = maxWidth;
        const QColor link = m_entry.outgoing ? theme::colors().onAccent : theme::colors().accentText;
        m_text = std::make_unique<MessageText>(m_entry.words(), m_entry.spans, m_budget,
                                               fontOfBody(m_entry, m_font), link, m_wrapWidth);
    }
    stack({0, 0}, m_file.isNull() ? 0 : PartGap);
    m_textRect = stack(m_text->size(), 0);
}

void Bubble::layOutNote(int maxWidth) {
    if (m_style.fileNote.isEmpty())
        return;
    const QRect lines = QFontMetrics(theme::captionFont(m_font))
                            .boundingRect({0, 0, maxWidth, 0}, Qt::TextWordWrap, m_style.fileNote);
    stack({0, 0}, 3);
    m_note = stack({std::min(lines.width() + 2, maxWidth), lines.height()}, 0);
}

/// Returns how far the last line of chips reaches.
int Bubble::layOutChips(int maxWidth) {
    m_chips.clear();
    for (const core::Reaction& reaction : m_entry.reactions) {
        const auto chip = std::ranges::find(m_chips, reaction.emoji, &Chip::emoji);
        if (chip != m_chips.end())
            chip->people << reaction.from;
        else if (m_chips.size() < MostChips)
            m_chips.append({reaction.emoji, {reaction.from}, {}});
    }
    const QFontMetrics metrics(m_font);
    const QFontMetrics emoji(theme::emojiFont(m_font));
    const int height = metrics.height() + 7;
    QPoint next(0, m_size.height() + PartGap);
    for (Chip& chip : m_chips) {
        const int width = std::min(
            emoji.horizontalAdvance(chip.emoji) + metrics.horizontalAdvance(chipCount(chip)) + 16, maxWidth);
        if (next.x() + width > maxWidth)
            next = {0, next.y() + height + 3};
        chip.rect = {next, QSize(width, height)};
        next.rx() += width + 4;
        m_size = m_size.expandedTo({chip.rect.right() + 1, chip.rect.bottom() + 1});
    }
    return next.x();
}

void Bubble::layOutStatus(int reach, int maxWidth) {
    const QFontMetrics metrics(theme::statusFont(m_font));
    const auto icons = static_cast<int>(statusIcons().size());
    const QSize size(metrics.horizontalAdvance(statusText()) + (icons * (metrics.height() + 4)),
                     metrics.height());
    const int needed = reach + 8 + size.width();
    if (needed > (m_picture.isNull() ? maxWidth : std::max(m_size.width(), size.width())))
        stack(size, 0);
    else
        m_size.setWidth(std::max(m_size.width(), needed));
    m_status = {QPoint(m_size.width() - size.width(), m_size.height() - size.height() + 1), size};
}

/// Stretches the wide parts, mirrors all of them if need be, and adds the padding.
void Bubble::finishLayout() {
    const QRect content({}, m_size);
    QList<QRect*> parts{&m_sender, &m_forwarded, &m_quote,    &m_picture, &m_file,  &m_name,
                        &m_track,  &m_time,      &m_textRect, &m_note,    &m_status};
    for (QRect& option : m_options) {
        option.setWidth(content.width());
        parts << &option;
    }
    for (Chip& chip : m_chips)
        parts << &chip.rect;
    for (QRect* part : std::as_const(parts)) {
        if (part->isNull())
            continue;
        if (part == &m_quote || part == &m_picture)
            part->setWidth(content.width());
        *part = QStyle::visualRect(m_style.direction, content, *part)
                    .translated(theme::BubblePaddingX, theme::BubblePaddingY);
    }
    m_size += QSize(theme::BubblePaddingX, theme::BubblePaddingY) * 2;
}

QRect Bubble::rectOf(Part part) const {
    switch (part) {
    case Part::Text: return m_textRect;
    case Part::Quote: return m_quote;
    case Part::Picture: return m_picture;
    case Part::File: return m_file;
    case Part::Status: return m_status;
    case Part::Reaction: return m_chips.value(0).rect;
    case Part::Track: return m_track;
    case Part::Option: return m_options.value(0);
    case Part::Thread:
    case Part::None: break;
    }
    return {};
}

Bubble::Part Bubble::partAt(QPoint point) const {
    for (const Part part : {Part::Status, Part::Quote, Part::Picture, Part::File, Part::Track}) {
        if (rectOf(part).contains(point))
            return part;
    }
    if (std::ranges::any_of(m_options, [point](const QRect& option) { return option.contains(point); }))
        return Part::Option;
    if (std::ranges::any_of(m_chips, [point](const Chip& chip) { return chip.rect.contains(point); }))
        return Part::Reaction;
    return QRect({}, m_size).contains(point) ? Part::Text : Part::None;
}

bool Bubble::hasFailed() const {
    return m_entry.outgoing && m_entry.delivery == core::DeliveryState::Failed;
}

QString Bubble::chipCount(const Chip& chip) {
    return chip.people.size() == 1 ? QString() : u' ' + QLocale().toString(chip.people.size());
}

QString Bubble::quoteText() const {
    const QString text = EntryWording::oneLine(m_entry.quote.value_or(core::Quote()).text);
    return text.isEmpty() ? tr("This message is not available") : text;
}

QString Bubble::statusText() const {
    QStringList parts;
    if (m_entry.edited)
        parts << tr("edited");
    parts << (hasFailed() ? EntryWording::delivery(m_entry.delivery) : m_clock);
    const auto [audience, delivered, read] = m_entry.reach;
    if (const int count = read > 0 ? read : delivered; count < audience)
        parts << tr("%1 of %2").arg(count).arg(audience);
    return parts.join(u" · "_s);
}

QStringList Bubble::statusIcons() const {
    QStringList icons;
    using State = core::DeliveryState;
    // In a group it is the mark of those who are counted beside it.
    const State counted = m_entry.reach.read > 0 ? State::Read : State::Delivered;
    if (m_entry.outgoing)
        icons << EntryWording::deliveryIcon(m_entry.reach.delivered > 0 ? counted : m_entry.delivery);
    if (m_entry.lifetime > 0s)
        icons << u"timer"_s;
    if (m_entry.pinned)
        icons << u"pin"_s;
    return icons;
}

} // namespace sotto::gui
