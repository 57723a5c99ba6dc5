#include "client/text/names.h"

#include "client/text/graphemes.h"
#include "client/text/unicode.h"
#include "common/protocol/limits.h"
#include "common/protocol/user_name.h"

#include <QRegularExpression>

#include <unicode/normalizer2.h>
#include <unicode/translit.h>
#include <unicode/uspoof.h>

#include <memory>

namespace sotto::text {
namespace {

/// More than any name has.
constexpr qsizetype LongestName = 256;

QString inAscii(QStringView name) {
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::Transliterator> romanizer(
        icu::Transliterator::createInstance(u"NFKC; Any-Latin; Latin-ASCII; Lower", UTRANS_FORWARD, status));
    requireLoaded(status);
    icu::UnicodeString latin = viewOf(name);
    romanizer->transliterate(latin);
    return toQString(latin);
}

} // namespace

bool isBlank(QStringView name) {
    constexpr UChar32 EmptyBraillePattern = 0x2800;
    return std::ranges::all_of(name.toUcs4(), [](uint code) {
        const auto character = static_cast<UChar32>(code);
        return has(character, UCHAR_WHITE_SPACE) || has(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) ||
               character == EmptyBraillePattern;
    });
}

QString lookOf(QStringView name) {
    UErrorCode status = U_ZERO_ERROR;
    static const icu::LocalUSpoofCheckerPointer checker(uspoof_open(&status));
    const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
    requireLoaded(status);
    // Folding makes an i of a capital I, which looks like an l, so all three count as one.
    icu::UnicodeString skeleton;
    uspoof_getSkeletonUnicodeString(checker.getAlias(), 0, folder->normalize(viewOf(name), status), skeleton,
                                    &status);
    QString look = toQString(skeleton).toCaseFolded().replace(u'i', u'l');
    return look.removeIf([](QChar unit) { return unit.isSpace() || unit.isPunct(); });
}

QString initialsOf(QStringView name) {
    QStringList initials;
    bool isInWord = false;
    for (const QStringView grapheme : graphemesOf(name, LongestName)) {
        const UChar32 first = characterAt(grapheme, 0);
        const bool isLetter = isOfCategory(first, U_GC_L_MASK | U_GC_N_MASK) && !isBlank(grapheme);
        if (isLetter && !isInWord)
            initials << grapheme.toString();
        isInWord = isLetter || (isInWord && (first == u'\'' || first == u'’'));
    }
    if (initials.isEmpty())
        return graphemesOf(name.trimmed(), 1).value(0).toString();
    // Two letters of Arabic would join into a word.
    const bool joins =
        u_getIntPropertyValue(characterAt(initials.first(), 0), UCHAR_JOINING_TYPE) != U_JT_NON_JOINING;
    return initials.mid(0, joins ? 1 : 2).join(QString()).toUpper();
}

Result<QString> newUserName(const QString& typed) {
    auto name = protocol::normalizeUserName(typed);
    if (!name.is(ErrorCode::NameCharacter))
        return name;
    // A letter that looks Latin and is not, or one that is not drawn, must be named: the user sees no fault.
    const auto isAscii = [](QChar unit) { return unit.unicode() < 0x80; };
    const QString unfit = name.error().detail;
    if (!isAscii(unfit.front()) && lookOf(unfit).size() <= 1 && !typed.trimmed().contains(u' ') &&
        std::ranges::all_of(lookOf(typed), isAscii))
        return name;
    static const QRegularExpression word(u"[a-z0-9_-]+"_s);
    static const QRegularExpression apostrophes(u"['`\"ʹʺʻʼʾʿ]"_s);
    const QStringView person = QStringView(typed).left(LongestName);
    // Of a mail address, the part that names the person.
    const qsizetype at = person.trimmed().indexOf(u'@', 1);
    QStringList words;
    for (const auto& match :
         word.globalMatch(inAscii(at > 0 ? person.trimmed().first(at) : person).remove(apostrophes)))
        words << match.captured();
    const QString proposal = words.join(u'.').left(protocol::MaxNameLength);
    return proposal.isEmpty() ? name : Error{ErrorCode::NameUnfit, proposal};
}

} // namespace sotto::text
