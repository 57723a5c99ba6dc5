#include "client/text/links.h"

#include "client/text/unicode.h"

#include <vector>

namespace sotto::text {
namespace {

enum class Role : std::uint8_t {
    Inside,
    /// Part of the link only if more of the link follows.
    Between,
    Outside,
    Opens,
    Closes,
};

bool isWide(UChar32 character) {
    const auto width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH || width == U_EA_HALFWIDTH;
}

/// Of a script in which no space need come before the next word.
bool needsNoSpace(UChar32 character) {
    return isWide(character) || u_getIntPropertyValue(character, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT;
}

Role roleOf(UChar32 character) {
    if (const auto bracket = u_getIntPropertyValue(character, UCHAR_BIDI_PAIRED_BRACKET_TYPE);
        bracket != U_BPT_NONE)
        return bracket == U_BPT_OPEN ? Role::Opens : Role::Closes;
    if (std::u32string_view(U"'*’–").find(character) != std::u32string_view::npos ||
        has(character, UCHAR_JOIN_CONTROL))
        return Role::Between;

    const auto lineBreak = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
    const bool isEllipsisOrDash = lineBreak == U_LB_INSEPARABLE || lineBreak == U_LB_BREAK_BOTH;
    if (isOfCategory(character, U_GC_Z_MASK | U_GC_C_MASK) ||
        has(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) || has(character, UCHAR_QUOTATION_MARK) ||
        has(character, UCHAR_EXTENDED_PICTOGRAPHIC) || has(character, UCHAR_REGIONAL_INDICATOR) ||
        isEllipsisOrDash || character == u'<' || character == u'>' || character == u'`')
        return Role::Outside;
    if (has(character, UCHAR_TERMINAL_PUNCTUATION))
        return isWide(character) ? Role::Outside : Role::Between;
    return Role::Inside;
}

/// Where the host's name ends, if a sentence runs on straight after its Latin last label.
qsizetype endOfRunOnHost(QStringView text, qsizetype start) {
    qsizetype latinSinceDot = -1;
    for (qsizetype at = start; at < text.size(); ++at) {
        const UChar32 character = characterAt(text, at);
        if (QStringView(u"/?#").contains(text[at]) || roleOf(character) == Role::Outside)
            break;
        if (character == u'.')
            latinSinceDot = 0;
        else if (character < 0x80 && latinSinceDot >= 0)
            ++latinSinceDot;
        else if (latinSinceDot >= 2 && needsNoSpace(character))
            return at;
        else
            latinSinceDot = -1;
    }
    return text.size();
}

} // namespace

qsizetype linkLength(QStringView text) {
    qsizetype at = text.indexOf(u':') + 1;
    at += text.sliced(at).startsWith(u"//") ? 2 : 0;
    text = text.first(endOfRunOnHost(text, at));

    qsizetype length = at;
    std::vector<UChar32> awaited;
    while (at < text.size()) {
        const UChar32 character = characterAt(text, at);
        const Role role = roleOf(character);
        // In a title such as 苹果（公司） a wide bracket follows wide text. After ASCII it belongs to the
        // sentence.
        const bool opensAside = role == Role::Opens && isWide(character) && text[at - 1].unicode() < 0x80;
        const bool closesOuter = role == Role::Closes && (awaited.empty() || awaited.back() != character);
        if (role == Role::Outside || opensAside || closesOuter)
            break;
        if (role == Role::Opens)
            awaited.push_back(u_getBidiPairedBracket(character));
        else if (role == Role::Closes)
            awaited.pop_back();
        at += unitsOf(character);
        if (role == Role::Inside || role == Role::Closes)
            length = at;
    }
    return length;
}

} // namespace sotto::text
