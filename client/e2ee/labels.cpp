#include "client/e2ee/labels.h"

#include "client/e2ee/limits.h"
#include "client/text/graphemes.h"

#include <algorithm>

namespace sotto::e2ee {

bool isLabel(const QString& text) {
    const auto breaksTheLine = [](QChar character) {
        return character.category() == QChar::Other_Control ||
               character.category() == QChar::Separator_Line ||
               character.category() == QChar::Separator_Paragraph;
    };
    return text.isValidUtf16() && text.toUcs4().size() <= MaxLabelLength &&
           std::ranges::none_of(text, breaksTheLine);
}

bool isOneSymbol(const QString& text) {
    constexpr qsizetype LongestEmoji = 32;
    // A keycap starts with an ASCII digit, so the last character decides. The emoji of U+2139 ends in a
    // selector.
    return !text.isEmpty() && text.size() <= LongestEmoji && isLabel(text) && text.back().unicode() >= 0x80 &&
           !text.back().isLetter() && !text.front().isSpace() &&
           text.front().category() != QChar::Other_Format && text::graphemesOf(text, 2).size() == 1;
}

} // namespace sotto::e2ee
