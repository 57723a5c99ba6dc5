#include "client/core/search/folding.h"

#include <algorithm>
#include <array>
#include <limits>

namespace sotto::core {
namespace {

/// Bounds the memory that texts full of unusual sequences can take.
constexpr qsizetype MostRememberedClusters = 4096;

struct CodeRange {
    char32_t first;
    char32_t last;
};

/// Marks that a reader takes for decoration, or that writers mostly leave out.
constexpr std::array IgnoredMarks{
    CodeRange{0x0300, 0x036f},   // accents of Latin, Greek and Cyrillic
    CodeRange{0x0483, 0x0489},   // Church Slavonic
    CodeRange{0x0591, 0x05c7},   // Hebrew points and cantillation
    CodeRange{0x0610, 0x06ed},   // Arabic vowels, hamza and Koranic signs
    CodeRange{0x0730, 0x074a},   // Syriac vowels
    CodeRange{0x1ab0, 0x1aff},   // more accents
    CodeRange{0x1dc0, 0x1dff},   // yet more
    CodeRange{0x20d0, 0x20ff},   // marks on symbols, such as the keycap
    CodeRange{0xfe00, 0xfe2f},   // variation selectors and half marks
    CodeRange{0xe0100, 0xe01ef}, // variation selectors for ideographs
};

/// Letters that stay whole, although Unicode can take them apart.
constexpr std::array WholeLetters{
    CodeRange{u'й', u'й'},     CodeRange{u'ї', u'ї'}, CodeRange{u'ў', u'ў'},
    CodeRange{u'ѓ', u'ѓ'},     CodeRange{u'ќ', u'ќ'}, CodeRange{0x3041, 0x30ff}, // kana, with their voicing
    CodeRange{0xac00, 0xd7a3},                                                   // Hangul syllables
};

/// What Unicode does not take apart, but people type as these. The last four are Arabic: the tatweel, which
/// only stretches a word, alef wasla, and kaf and yeh as a Persian keyboard gives them.
// clang-format off
constexpr std::array<std::pair<char16_t, QStringView>, 22> PlainSpellings{{
    {u'ß', u"ss"}, {u'æ', u"ae"}, {u'œ', u"oe"},
    {u'ø', u"o"}, {u'ł', u"l"}, {u'đ', u"d"}, {u'ð', u"d"}, {u'ħ', u"h"}, {u'ı', u"i"},
    {u'‘', u"'"}, {u'’', u"'"}, {u'ʼ', u"'"}, {u'“', u"\""}, {u'”', u"\""}, {u'„', u"\""},
    {u'‐', u"-"}, {u'–', u"-"}, {u'—', u"-"},
    {0x0640, u""}, {0x0671, u"\u0627"}, {0x06a9, u"\u0643"}, {0x06cc, u"\u064a"},
}};
// clang-format on

bool isAmong(char32_t code, std::span<const CodeRange> ranges) {
    return std::ranges::any_of(ranges,
                               [code](CodeRange range) { return range.first <= code && code <= range.last; });
}

/// Whether it may form one of WholeLetters with what stands before it.
bool joinsPrevious(char16_t unit) {
    return unit >= 0x0300 && (unit <= 0x036f || (unit >= 0x1160 && unit <= 0x11ff) || unit == 0x3099 ||
                              unit == 0x309a || unit == 0xff9e || unit == 0xff9f);
}

/// The number of units at the start of `text` that fold together.
qsizetype clusterLength(QStringView text) {
    qsizetype length = text.size() > 1 && text[0].isHighSurrogate() && text[1].isLowSurrogate() ? 2 : 1;
    while (length < text.size() && joinsPrevious(text[length].unicode()))
        ++length;
    return length;
}

void appendFoldedPart(QString& folded, char32_t code) {
    const auto* plain =
        std::ranges::find(PlainSpellings, code, [](const auto& pair) -> char32_t { return pair.first; });
    if (plain != PlainSpellings.end())
        folded += plain->second;
    else if (QChar::isSpace(code))
        folded += u' ';
    else if (QChar::category(code) != QChar::Other_Format &&
             !(QChar::isMark(code) && isAmong(code, IgnoredMarks)))
        folded += QStringView(QChar::fromUcs4(code));
}

QString foldAnew(const QString& cluster) {
    QString folded;
    for (const char32_t code : cluster.normalized(QString::NormalizationForm_KC).toCaseFolded().toUcs4()) {
        const QString letter = QString::fromUcs4(&code, 1);
        const QString parts =
            isAmong(code, WholeLetters) ? letter : letter.normalized(QString::NormalizationForm_D);
        for (const char32_t part : parts.toCaseFolded().toUcs4())
            appendFoldedPart(folded, part);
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
    if (key.size() == 1 && folded.size() == 1 && !key[0].isSurrogate()) {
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
        if (unit != 0 && (at + 1 == text.size() || !joinsPrevious(units[at + 1]))) {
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

} // namespace sotto::core
