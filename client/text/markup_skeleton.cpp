#include "client/text/markup_skeleton.h"

#include "common/base/literals.h"

#include <QRegularExpression>

namespace sotto::text {
namespace {

constexpr char Letter = 'x';
constexpr char Mark = '.';
constexpr qsizetype LongestLabel = 300;
/// From here on, punctuation stands between words without a space.
constexpr char16_t FirstUnspaced = 0x3000;

char boneOf(QChar unit) {
    if (unit == u'\n' || u"*_~|"_s.contains(unit))
        return unit.toLatin1();
    if (unit.isSpace())
        return ' ';
    return unit.isSurrogate() || (unit < QChar(FirstUnspaced) && (unit.isPunct() || unit.isSymbol()))
               ? Mark
               : Letter;
}

class Skeleton {
public:
    explicit Skeleton(QStringView source) : m_source(source), m_bones(source.size(), Qt::Uninitialized) {
        std::ranges::transform(source, m_bones.begin(), boneOf);
    }

    QByteArray finish(const QList<Span>& found) {
        for (const Span& span : found) {
            std::replace_if(
                m_bones.begin() + span.start, m_bones.begin() + span.end(),
                [](char bone) { return bone != '\n'; }, Letter);
            if (span.is(Span::Look::Code))
                markCode(span);
            else if (!span.link.isEmpty())
                markLabel(span);
        }
        for (qsizetype at = 0; at < m_bones.size();)
            at += sortOutRun(at);
        for (qsizetype at = 0; at >= 0 && at < m_bones.size(); at = at < 0 ? at : at + 1) {
            markLineStart(at);
            at = m_bones.indexOf('\n', at);
        }
        return m_bones;
    }

private:
    QChar unitAt(qsizetype at) const { return at >= 0 && at < m_source.size() ? m_source[at] : u'\n'; }
    void fill(qsizetype at, qsizetype count, char bone) { std::fill_n(m_bones.begin() + at, count, bone); }

    void markCode(const Span& span) {
        static const QRegularExpression Fenced(uR"(\A```[\w+#-]{0,20}\r?\n)"_s);
        const QStringView code = m_source.sliced(span.start, span.length);
        const bool isBlock = unitAt(span.start - 1) == u'\n' &&
                             (unitAt(span.end()) == u'\n' || unitAt(span.end()) == u'\r') &&
                             code.endsWith(u"\n```") && code.count(u'\n') > 1 &&
                             Fenced.match(code.left(32).toString()).hasMatch();
        const qsizetype ticks = code.startsWith(u"```") ? 3 : 1;
        if (isBlock || !code.contains(u'\n')) {
            fill(span.start, ticks, '`');
            fill(span.end() - ticks, ticks, '`');
        }
    }

    void markLabel(const Span& link) {
        if (unitAt(link.start - 2) != u']' || unitAt(link.start - 1) != u'(' || unitAt(link.end()) != u')')
            return;
        const QStringView before = m_source.first(link.start - 2).right(LongestLabel);
        const QStringView label = before.sliced(before.lastIndexOf(u'[') + 1);
        if (label.size() == before.size() || label.trimmed().isEmpty() || label.contains(u'\n') ||
            label.contains(u']'))
            return;
        for (const qsizetype at : {link.start - label.size() - 3, qsizetype{link.start} - 2,
                                   qsizetype{link.start} - 1, qsizetype{link.end()}})
            m_bones[at] = m_source[at].toLatin1();
    }

    /// Leaves a run of marks only where people mean one, so that 2*3*4 and __init__ stay. Returns its length.
    qsizetype sortOutRun(qsizetype at) {
        const char bone = m_bones[at];
        qsizetype length = 1;
        while (at + length < m_bones.size() && m_bones[at + length] == bone)
            ++length;
        if (!"*_~|"_L1.contains(QLatin1Char(bone)))
            return length;
        const auto isInWord = [](QChar unit) {
            return unit < QChar(FirstUnspaced) && unit.isLetterOrNumber();
        };
        const QChar before = unitAt(at - 1);
        const QChar after = unitAt(at + length);
        const bool hasItsLength = bone == '*' ? length <= 3 : length == (bone == '_' ? 1 : 2);
        const bool counts = hasItsLength && before != u'\\' && !(before.isSpace() && after.isSpace()) &&
                            !(isInWord(before) && isInWord(after));
        if (!counts || bone == '|')
            fill(at, length, counts ? '$' : Mark);
        return length;
    }

    void markLineStart(qsizetype start) {
        qsizetype at = start;
        while (at < m_bones.size() && m_bones[at] == ' ')
            ++at;
        const QChar first = at < m_bones.size() && m_bones[at] == Mark ? m_source[at] : QChar();
        const bool opens = unitAt(at + 1) == u' ' && !unitAt(at + 2).isSpace();
        if (opens && (first == u'-' || first == u'*'))
            m_bones[at] = '-';
        else if (opens && first == u'>' && at == start)
            m_bones[at] = '>';
        else if (unitAt(at) != u'\n')
            fill(start, at - start, Mark);
    }

    QStringView m_source;
    QByteArray m_bones;
};

} // namespace

QByteArray skeletonOf(QStringView source, const QList<Span>& found) {
    return Skeleton(source).finish(found);
}

} // namespace sotto::text
