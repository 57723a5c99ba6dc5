#include "client/text/folding.h"

#include <QRegularExpression>

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include <algorithm>
#include <array>
#include <limits>

namespace sotto::text {
namespace {

/// Bounds the memory that texts full of unusual sequences can take.
constexpr qsizetype MostRememberedClusters = 4096;

/// Formatting, and marks that a reader takes for decoration or that writers mostly leave out: those of no one
/// script, such as accents, and the points and vowels of four. Japanese voicing makes another letter.
constexpr auto IgnoredPattern =
    uR"([[:Cf:][[:M:]&[[:Zinh:][:Cyrl:][:Hebr:][:Arab:][:Syrc:]]-[\u3099\u309a]]])";
/// All but the letters that stay whole, although Unicode can take them apart.
constexpr auto DivisiblePattern = u"[^йїўѓќ[:Hira:][:Kana:][:Hang:]]";

/// What Unicode does not take apart, but people type as these. The last four are Arabic: the tatweel, which
/// only stretches a word, alef wasla, and kaf and yeh as a Persian keyboard gives them.
// clang-format off
constexpr std::array<std::pair<char16_t, QStringView>, 21> PlainSpellings{{
    {u'æ', u"ae"}, {u'œ', u"oe"},
    {u'ø', u"o"}, {u'ł', u"l"}, {u'đ', u"d"}, {u'ð', u"d"}, {u'ħ', u"h"}, {u'ı', u"i"},
    {u'‘', u"'"}, {u'’', u"'"}, {u'ʼ', u"'"}, {u'“', u"\""}, {u'”', u"\""}, {u'„', u"\""},
    {u'‐', u"-"}, {u'–', u"-"}, {u'—', u"-"},
    {0x0640, u""}, {0x0671, u"\u0627"}, {0x06a9, u"\u0643"}, {0x06cc, u"\u064a"},
}};
// clang-format on

struct FoldingRules {
    FoldingRules() {
        ignored.freeze();
        divisible.freeze();
    }

    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeSet ignored{IgnoredPattern, status};
    icu::UnicodeSet divisible{DivisiblePattern, status};
    const icu::Normalizer2& caseless = *icu::Normalizer2::getNFKCCasefoldInstance(status);
    icu::FilteredNormalizer2 filtered{*icu::Normalizer2::getNFDInstance(status), divisible};
    const icu::Normalizer2& parts = filtered;
};

const FoldingRules& foldingRules() {
    static const FoldingRules Rules;
    return Rules;
}

/// No character below this one folds together with what stands before it.
constexpr char16_t FirstJoiningUnit = 0x0300;

bool joinsPrevious(char16_t unit) {
    return unit >= FirstJoiningUnit && foldingRules().caseless.hasBoundaryBefore(unit) == 0;
}

/// The number of units at the start of `text` that fold together.
qsizetype clusterLength(QStringView text) {
    qsizetype length = text.size() > 1 && text[0].isHighSurrogate() && text[1].isLowSurrogate() ? 2 : 1;
    while (length < text.size() && joinsPrevious(text[length].unicode()))
        ++length;
    return length;
}

QString foldAnew(QStringView cluster) {
    const FoldingRules& rules = foldingRules();
    UErrorCode status = U_ZERO_ERROR;
    const icu::UnicodeString parts = rules.parts.normalize(
        rules.caseless.normalize({cluster.utf16(), static_cast<int>(cluster.size())}, status), status);
    QString folded;
    for (int at = 0; at < parts.length(); at = parts.moveIndex32(at, 1)) {
        const UChar32 code = parts.char32At(at);
        const auto* plain =
            std::ranges::find(PlainSpellings, code, [](const auto& pair) -> UChar32 { return pair.first; });
        if (plain != PlainSpellings.end())
            folded += plain->second;
        else if (u_isUWhiteSpace(code) != 0)
            folded += u' ';
        else if (rules.ignored.contains(code) == 0)
            folded += QStringView(QChar::fromUcs4(code));
    }
    return folded;
}

} // namespace

QString Folding::foldCluster(QStringView cluster) {
    // Unicode's stream-safe format allows 30 marks in a row. Normalising more would take quadratic time.
    constexpr qsizetype LongestCluster = 32;
    const QString key = cluster.left(LongestCluster).toString();
    if (const auto known = m_clusters.constFind(key); known != m_clusters.cend())
        return *known;

    QString folded = foldAnew(key);
    if (key.size() == 1 && folded.size() == 1 && !key[0].isSurrogate() && !joinsPrevious(key[0].unicode())) {
        m_units[key[0].unicode()] = folded[0].unicode();
        return folded;
    }
    if (m_clusters.size() >= MostRememberedClusters)
        m_clusters.clear();
    m_clusters.insert(key, folded);
    return folded;
}

QStringView Folding::fold(QStringView text) {
    m_units.resize(std::numeric_limits<char16_t>::max() + 1);
    const auto makeRoom = [this](qsizetype size) {
        if (size > std::ssize(m_folded))
            m_folded.resize(2 * size);
    };
    qsizetype length = 0;
    char16_t last = 0;
    const auto put = [&](char16_t unit) {
        m_folded[length] = unit;
        length += static_cast<int>(((unit ^ u' ') | (last ^ u' ')) != 0);
        last = unit;
    };

    makeRoom(text.size());
    const char16_t* units = text.utf16();
    for (qsizetype at = 0; at < text.size();) {
        const char16_t unit = m_units[units[at]];
        if (unit != 0 &&
            (at + 1 == text.size() || units[at + 1] < FirstJoiningUnit || m_units[units[at + 1]] != 0)) {
            put(unit);
            ++at;
            continue;
        }
        const qsizetype taken = clusterLength(text.sliced(at));
        const QString folded = foldCluster(text.sliced(at, taken));
        at += taken;
        makeRoom(length + folded.size() + text.size() - at);
        for (const QChar part : folded)
            put(part.unicode());
    }
    return {m_folded.data(), length};
}

QStringList Folding::terms(QStringView query) {
    static const QRegularExpression Term(QStringLiteral(R"re("([^"]*)"|(\S+))re"));
    const QString folded = needle(query);
    QStringList found;
    for (const QRegularExpressionMatch& match : Term.globalMatch(folded))
        found.append(match.captured(match.lastCapturedIndex()).trimmed());
    found.removeAll(QString());
    found.removeDuplicates();
    return found;
}

std::optional<TextRange> Folding::find(QStringView text, QStringView query) {
    const QString wanted = needle(query);
    const qsizetype first = wanted.isEmpty() ? -1 : fold(text).indexOf(wanted);
    if (first < 0)
        return std::nullopt;

    // Folds again, cluster by cluster, to learn which of them the match came from.
    TextRange range;
    qsizetype foldedLength = 0;
    bool afterSpace = false;
    for (qsizetype at = 0; at < text.size();) {
        const qsizetype taken = clusterLength(text.sliced(at));
        const QStringView part = fold(text.sliced(at, taken));
        if (foldedLength >= first + wanted.size() && !part.isEmpty())
            break;
        if (foldedLength <= first)
            range.start = at;
        if (!part.isEmpty()) {
            foldedLength += part.size() - (afterSpace && part.startsWith(u' ') ? 1 : 0);
            afterSpace = part.endsWith(u' ');
        }
        at += taken;
        range.length = at - range.start;
    }
    return range;
}

} // namespace sotto::text
