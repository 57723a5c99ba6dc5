// Between Qt's strings and ICU's. For this folder alone.
#pragma once

#include <QString>

#include <unicode/uchar.h>
#include <unicode/unistr.h>

namespace sotto::text {

/// It shares the characters, so `text` must outlive it.
inline icu::UnicodeString viewOf(QStringView text) {
    return {0, text.utf16(), static_cast<std::int32_t>(text.size())};
}

inline QString toQString(const icu::UnicodeString& text) {
    return QStringView(text.getBuffer(), text.length()).toString();
}

/// Zero outside the text. `at` may point to either half of a pair.
inline UChar32 characterAt(QStringView text, qsizetype at) {
    if (at < 0 || at >= text.size())
        return 0;
    const qsizetype first =
        at > 0 && text[at].isLowSurrogate() && text[at - 1].isHighSurrogate() ? at - 1 : at;
    const bool isPair =
        first + 1 < text.size() && text[first].isHighSurrogate() && text[first + 1].isLowSurrogate();
    return static_cast<UChar32>(isPair ? QChar::surrogateToUcs4(text[first], text[first + 1])
                                       : text[at].unicode());
}

inline qsizetype unitsOf(UChar32 character) {
    return character > 0xffff ? 2 : 1;
}

inline bool has(UChar32 character, UProperty property) {
    return u_hasBinaryProperty(character, property) != 0;
}

/// `mask` is made of U_GC_..._MASK.
inline bool isOfCategory(UChar32 character, std::uint32_t mask) {
    return (U_GET_GC_MASK(character) & mask) != 0;
}

/// For ICU's own data, without which it is not installed properly.
inline void requireLoaded(UErrorCode status) {
    if (U_FAILURE(status) != 0)
        qFatal("ICU lacks its data: %s", u_errorName(status));
}

} // namespace sotto::text
