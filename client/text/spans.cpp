#include "client/text/spans.h"

#include "client/text/links.h"
#include "client/text/unicode.h"
#include "common/base/literals.h"
#include "common/protocol/limits.h"

#include <unicode/uscript.h>

namespace sotto::text {
namespace {

/// Browsers and servers take about this much.
constexpr qsizetype LongestLink = 8192;
constexpr QLatin1StringView Fence("```");

/// Input methods for Chinese and Japanese give ASCII in its wide form.
char16_t narrowed(QChar unit) {
    constexpr char16_t WideOffset = 0xfee0;
    const char16_t code = unit.unicode();
    return code >= u'！' && code <= u'～' ? static_cast<char16_t>(code - WideOffset) : code;
}

bool isInUserName(char16_t unit) {
    return unit < 0x80 && (QChar::isLetterOrNumber(unit) || unit == u'.' || unit == u'_' || unit == u'-');
}

/// Whether it would be part of the same word as a user name or a scheme beside it. Other scripts are written
/// up against Latin words without a space.
bool joinsLatin(UChar32 character) {
    return isOfCategory(character, U_GC_L_MASK | U_GC_M_MASK)
               ? uscript_hasScript(character, USCRIPT_LATIN) != 0 || u_getCombiningClass(character) >= 200
               : character >= u'0' && character <= u'9';
}

/// Not within a mail address or a path.
bool opensMention(QStringView text, qsizetype at) {
    const UChar32 before = characterAt(text, at - 1);
    return narrowed(text[at]) == u'@' && !joinsLatin(before) && before != u'/';
}

/// The characters of a user name at the start of `text`, in lower case.
QString nameAtStart(QStringView text) {
    QString name;
    for (const QChar unit : text) {
        if (!isInUserName(narrowed(unit)))
            break;
        name += QChar(narrowed(unit)).toLower();
    }
    return name;
}

/// Goes through a text once. Each function gives the span that starts there, if there is one.
class SpanFinder {
public:
    SpanFinder(QStringView text, const QString& reader) : m_text(text), m_reader(reader) {}

    QList<Span> findAll() {
        for (qsizetype at = 0; at < m_text.size();) {
            const char16_t unit = narrowed(m_text[at]);
            std::optional<Span> span;
            if (m_text[at] == u'`')
                span = codeAt(at);
            else if (unit == u'@')
                span = mentionAt(at);
            else if ((unit | 0x20) == u'h' || (unit | 0x20) == u'm')
                span = linkAt(at);
            at += span ? m_spans.emplace_back(*span).length : 1;
        }
        return m_spans;
    }

private:
    static Span spanAt(qsizetype start, qsizetype length, const QUrl& link = {},
                       const QString& mention = {}) {
        return {static_cast<int>(start), static_cast<int>(length), link, mention};
    }

    std::optional<Span> codeAt(qsizetype at) {
        const QStringView rest = m_text.sliced(at);
        if (const qsizetype end = rest.startsWith(Fence) ? rest.indexOf(Fence, Fence.size() + 1) : -1;
            end > 0)
            return spanAt(at, end + Fence.size());
        const auto* end = std::find_if(rest.begin() + 1, rest.end(),
                                       [](QChar unit) { return unit == u'`' || unit == u'\n'; });
        if (end == rest.end() || *end != u'`' || end == rest.begin() + 1)
            return std::nullopt;
        return spanAt(at, end - rest.begin() + 1);
    }

    std::optional<Span> mentionAt(qsizetype at) {
        const qsizetype lastEnd = m_spans.isEmpty() ? -2 : m_spans.last().start + m_spans.last().length;
        // As in @ana/@ben.
        if (!opensMention(m_text, at) && (lastEnd != at - 1 || m_text[at - 1] != u'/'))
            return std::nullopt;
        QString name = nameAtStart(m_text.sliced(at + 1));
        if (joinsLatin(characterAt(m_text, at + 1 + name.size())) && !name.endsWith(u'.'))
            return std::nullopt;
        while (name.endsWith(u'.') && name != m_reader)
            name.chop(1);
        if (name.isEmpty() || name.size() > protocol::MaxNameLength)
            return std::nullopt;
        return spanAt(at, name.size() + 1, {}, name);
    }

    std::optional<Span> linkAt(qsizetype at) {
        const QStringView rest = m_text.sliced(at);
        const auto hasScheme = [rest](QLatin1StringView scheme) {
            return rest.startsWith(scheme, Qt::CaseInsensitive);
        };
        const bool isMail = hasScheme("mailto:"_L1);
        if (at < m_noLinkBefore || (!isMail && !hasScheme("https://"_L1) && !hasScheme("http://"_L1)) ||
            joinsLatin(characterAt(m_text, at - 1)))
            return std::nullopt;
        const qsizetype length = linkLength(rest);
        const QUrl url(length <= LongestLink ? rest.first(length).toString() : QString());
        if (url.isValid() && (isMail ? url.path().contains(u'@') : !url.host().isEmpty()))
            return spanAt(at, length, url);
        m_noLinkBefore = at + length;
        return std::nullopt;
    }

    QStringView m_text;
    const QString& m_reader;
    QList<Span> m_spans;
    /// The end of the last address that turned out to be none, so that nothing is measured twice.
    qsizetype m_noLinkBefore = 0;
};

} // namespace

QList<Span> findSpans(QStringView text, const QString& reader) {
    return SpanFinder(text, reader).findAll();
}

std::optional<QString> unfinishedMention(QStringView text) {
    qsizetype at = text.size() - 1;
    while (at >= 0 && text.size() - at <= protocol::MaxNameLength && isInUserName(narrowed(text[at])))
        --at;
    return at >= 0 && opensMention(text, at) ? std::optional(nameAtStart(text.sliced(at + 1))) : std::nullopt;
}

} // namespace sotto::text
