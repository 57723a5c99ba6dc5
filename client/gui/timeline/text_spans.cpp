#include "client/gui/timeline/text_spans.h"

#include "common/base/literals.h"

#include <QRegularExpression>

namespace sotto::gui {
namespace {

/// Punctuation after a link belongs to the sentence, but for a bracket that the link itself opened.
QStringView withoutSentencePunctuation(QStringView link) {
    qsizetype strayBrackets = link.count(u')') - link.count(u'(');
    while (QStringView(u".,;:!?'*]").contains(link.back()) || (link.back() == u')' && strayBrackets-- > 0))
        link.chop(1);
    return link;
}

} // namespace

QList<TextSpan> findSpans(const QString& text, qsizetype end) {
    static const QRegularExpression pattern(
        uR"(```[\s\S]+?```|`[^`\n]+`|(?<![a-z0-9])((?:https?://|mailto:)[^\s<>"`\p{C}\p{Pi}\p{Pf}。、，]+))"
        uR"(|(?<![\w.@/-])@([a-z0-9._-]{0,31}[a-z0-9_-]))"_s,
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);

    QList<TextSpan> spans;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        const auto start = static_cast<int>(match.capturedStart());
        if (start >= end)
            break;
        if (!match.hasCaptured(1)) {
            spans.append({start, static_cast<int>(match.capturedLength()), {}, match.captured(2).toLower()});
            continue;
        }
        const QStringView link = withoutSentencePunctuation(match.capturedView());
        const QUrl url(link.toString());
        const bool isMail = url.scheme() == "mailto"_L1;
        if (url.isValid() && (isMail ? url.path().contains(u'@') : !url.host().isEmpty()))
            spans.append({start, static_cast<int>(link.size()), url});
    }
    return spans;
}

bool mentions(const QString& text, const QString& name) {
    return text.contains(u'@') &&
           std::ranges::any_of(findSpans(text, text.size()),
                               [&name](const TextSpan& span) { return span.mention == name; });
}

} // namespace sotto::gui
