#include "client/text/markup.h"

#include "client/text/markup_skeleton.h"
#include "common/base/literals.h"

#include <QRegularExpression>

#include <md4c.h>

namespace sotto::text {
namespace {

using Look = Span::Look;

/// Copies from the source what the parser calls text, and all its line breaks.
class Renderer {
public:
    Renderer(QStringView source, const QString& reader)
        : m_source(source), m_found(findSpans(source, reader)), m_bones(skeletonOf(source, m_found)),
          m_places(source.size(), -1) {}

    Rendering run() {
        const MD_PARSER parser{
            .flags = MD_FLAG_STRIKETHROUGH | MD_FLAG_LATEXMATHSPANS | MD_FLAG_NOINDENTEDCODEBLOCKS |
                     MD_FLAG_NOHTML,
            .enter_block = [](MD_BLOCKTYPE type, void* detail,
                              void* self) { return of(self).enterBlock(type, detail); },
            .leave_block = [](MD_BLOCKTYPE type, void* /*detail*/,
                              void* self) { return type == MD_BLOCK_CODE ? of(self).leave() : 0; },
            .enter_span = [](MD_SPANTYPE type, void* detail,
                             void* self) { return of(self).enterSpan(type, detail); },
            .leave_span = [](MD_SPANTYPE /*type*/, void* /*detail*/, void* self) { return of(self).leave(); },
            .text = [](MD_TEXTTYPE /*type*/, const MD_CHAR* start, MD_SIZE size,
                       void* self) { return of(self).copy(start, size); }};
        if (md_parse(m_bones.constData(), static_cast<MD_SIZE>(m_bones.size()), &parser, this) != 0 ||
            m_out.text.trimmed().isEmpty())
            return {m_source.toString(), m_found};
        endLine();
        for (Span span : std::as_const(m_found)) {
            const bool isDone = m_bones[span.start] == '`';
            span.start = m_places[span.start];
            if (!isDone && span.start >= 0)
                m_out.spans.append(span);
        }
        std::ranges::stable_sort(m_out.spans, {}, &Span::start);
        return m_out;
    }

private:
    static Renderer& of(void* self) { return *static_cast<Renderer*>(self); }
    int size() const { return static_cast<int>(m_out.text.size()); }

    /// Where that lies in the source, or -1 for what the parser has made up.
    qsizetype placeOf(const MD_CHAR* start) const {
        return std::less_equal()(m_bones.constBegin(), start) && std::less()(start, m_bones.constEnd())
                   ? start - m_bones.constBegin()
                   : -1;
    }

    QString sourceOf(const MD_ATTRIBUTE& attribute) const {
        const qsizetype at = placeOf(attribute.text);
        return at < 0 ? QString() : m_source.sliced(at, attribute.size).trimmed().toString();
    }

    int enterBlock(MD_BLOCKTYPE type, void* detail) {
        if (type == MD_BLOCK_CODE)
            m_open.push_back({.start = -1,
                              .look = Look::Block,
                              .label = sourceOf(static_cast<MD_BLOCK_CODE_DETAIL*>(detail)->lang)});
        m_isItem = m_isItem || type == MD_BLOCK_LI;
        return 0;
    }

    int enterSpan(MD_SPANTYPE type, void* detail) {
        Span& span = m_open.emplace_back(-1);
        switch (type) {
        case MD_SPAN_STRONG: span.look = Look::Bold; break;
        case MD_SPAN_EM: span.look = Look::Italic; break;
        case MD_SPAN_DEL: span.look = Look::Struck; break;
        case MD_SPAN_CODE: break;
        case MD_SPAN_A:
            span.label = sourceOf(static_cast<MD_SPAN_A_DETAIL*>(detail)->href);
            span.link = findSpans(span.label).value(0).link;
            break;
        default: span.look = Look::Spoiler;
        }
        return 0;
    }

    int leave() {
        Span span = std::move(m_open.back());
        m_open.pop_back();
        span.length = size() - span.start;
        if (span.start >= 0)
            m_out.spans.append(span);
        return 0;
    }

    int copy(const MD_CHAR* start, MD_SIZE count) {
        const qsizetype at = placeOf(start);
        if (at < m_read)
            return 0;
        passOver(at);
        bool isLabel = false;
        for (Span& span : m_open) {
            span.start = span.start < 0 ? size() : span.start;
            isLabel = isLabel || !span.link.isEmpty();
        }
        if (!isLabel)
            std::iota(m_places.begin() + at, m_places.begin() + at + count, size());
        m_out.text += m_source.sliced(at, count);
        m_read = at + count;
        return 0;
    }

    /// Goes through markup.
    void passOver(qsizetype end) {
        qsizetype line = m_read == 0 ? 0 : -1;
        for (; m_read < end; ++m_read) {
            if (m_bones[m_read] != '\n')
                continue;
            endLine();
            if (line < 0 || m_bones[line] != '`')
                m_out.text += u'\n';
            line = m_read + 1;
        }
        if (line >= 0)
            beginLine(line);
    }

    void beginLine(qsizetype at) {
        static const QRegularExpression Numbered(uR"(\A {0,12}\d{1,9}[.)] \S)"_s);
        if (std::exchange(m_isItem, false)) {
            m_line = {.start = size(), .look = Look::Item};
            m_out.text += m_source.sliced(at, m_bones.indexOf('-', at) - at).toString() + u"• "_s;
        } else if (m_bones[at] == '>') {
            m_line = {.start = size(), .look = Look::Quote};
        } else if (m_open.empty() && Numbered.match(m_source.mid(at, 24).toString()).hasMatch()) {
            m_line = {.start = size(), .look = Look::Item};
        }
    }

    void endLine() {
        if (auto line = std::exchange(m_line, std::nullopt)) {
            line->length = size() - line->start;
            m_out.spans.append(*line);
        }
    }

    QStringView m_source;
    QList<Span> m_found;
    QByteArray m_bones;
    /// In the output, for each unit of the source that shows as itself.
    std::vector<int> m_places;
    Rendering m_out;
    qsizetype m_read = 0;
    std::vector<Span> m_open;
    std::optional<Span> m_line;
    bool m_isItem = false;
};

} // namespace

Rendering render(QStringView source, const QString& reader) {
    return Renderer(source, reader).run();
}

bool hasMarkup(QStringView source) {
    const QList<Span> spans = render(source).spans;
    const QList<Span> plain = findSpans(source);
    return !std::ranges::equal(spans, plain, [](const Span& one, const Span& other) {
        return one.length == other.length && one.look == other.look && one.label == other.label;
    });
}

QString withoutSpoilers(QString text, const QList<Span>& spans) {
    for (const Span& span : spans) {
        if (span.is(Look::Spoiler))
            std::fill_n(text.begin() + span.start, span.length, u'░');
    }
    return text;
}

} // namespace sotto::text
