#include "client/text/graphemes.h"

#include "client/text/unicode.h"
#include "common/base/per_thread.h"

#include <unicode/brkiter.h>

#include <memory>

namespace sotto::text {
namespace {

constexpr QChar EmojiSelector(0xfe0f);
constexpr QChar TextSelector(0xfe0e);
constexpr QChar Keycap(0x20e3);

/// Valid while `text` is, and until the next call on this thread.
icu::BreakIterator& boundariesOf(const icu::UnicodeString& text) {
    auto& boundaries = perThread<std::unique_ptr<icu::BreakIterator>>();
    if (!boundaries) {
        UErrorCode status = U_ZERO_ERROR;
        boundaries.reset(icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
        requireLoaded(status);
    }
    boundaries->setText(text);
    return *boundaries;
}

} // namespace

QList<QStringView> graphemesOf(QStringView text, qsizetype most) {
    const icu::UnicodeString view = viewOf(text);
    icu::BreakIterator& boundaries = boundariesOf(view);
    QList<QStringView> graphemes;
    for (qsizetype start = 0; start < text.size() && graphemes.size() < most;)
        start += graphemes.emplace_back(text.sliced(start, boundaries.next() - start)).size();
    return graphemes;
}

QStringView startOf(QStringView text, qsizetype units) {
    if (text.size() <= units)
        return text;
    const icu::UnicodeString view = viewOf(text.left(units + 2));
    icu::BreakIterator& boundaries = boundariesOf(view);
    const auto end = static_cast<std::int32_t>(units);
    return text.first(boundaries.isBoundary(end) != 0 ? end : std::max(boundaries.preceding(end), 0));
}

bool isEmoji(QStringView grapheme) {
    const UChar32 first = characterAt(grapheme, 0);
    if (has(first, UCHAR_REGIONAL_INDICATOR))
        return grapheme.size() > 2;
    if (grapheme.endsWith(Keycap))
        return has(first, UCHAR_EMOJI);
    // A lone (c) or arrow is text. One that ICU does not know yet is taken for a picture.
    const bool isPlain = grapheme.size() == 1 && !has(first, UCHAR_EMOJI_PRESENTATION);
    return has(first, UCHAR_EXTENDED_PICTOGRAPHIC) && !isPlain && !grapheme.endsWith(TextSelector);
}

QString emojiKey(QStringView emoji) {
    return emoji.toString().remove(EmojiSelector).remove(TextSelector);
}

} // namespace sotto::text
