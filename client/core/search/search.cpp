#include "client/core/search/search.h"

#include "client/core/changes.h"
#include "client/core/chat/audience.h"
#include "client/core/chat/entries.h"
#include "client/core/search/text_peek.h"

#include <QDeadlineTimer>

#include <limits>

namespace sotto::core {
namespace {

constexpr auto SearchStepTime = 5ms;

/// Tells which messages hold one text. For use inside a transaction.
class Sieve {
public:
    Sieve(const Context& context, Folding& folding, const QString& needle)
        : m_context(context), m_folding(folding), m_needle(needle) {}

    std::optional<Entry> hit(const store::MessageGlimpse& message) {
        if (!mayMatch(message))
            return std::nullopt;
        Entry entry = toEntry(m_context, m_context.profile.messages().get(message.row), {});
        const bool isWritten = entry.kind == EntryKind::Text || entry.kind == EntryKind::Request ||
                               entry.kind == EntryKind::File;
        if (!isWritten || !matches(entry.text))
            return std::nullopt;
        entry.conversation = m_context.profile.conversations().get(message.conversation).name;
        return entry;
    }

private:
    bool matches(QStringView text) { return m_folding.fold(text).contains(m_needle); }

    /// Never false for a hit, and cheap for nearly all else.
    bool mayMatch(const store::MessageGlimpse& message) {
        const auto text = m_peek.textOf(message.json);
        if (!text || matches(*text))
            return true;
        return message.amended &&
               std::ranges::any_of(
                   m_context.profile.amendments().of(message.tag, message.conversation),
                   [this](const store::StoredAmendment& edit) { return matches(edit.value); });
    }

    const Context& m_context;
    Folding& m_folding;
    QString m_needle;
    TextPeek m_peek;
};

int percentSearched(const Context& context, const store::MessageScan& way, const SearchCursor& at) {
    const auto [place, last] =
        way.conversation == 0
            ? std::pair(at.row, context.profile.messages().lastRow())
            : std::pair(at.lamport, context.profile.conversations().lamportOf(way.conversation));
    const int below = static_cast<int>(100.0 * static_cast<double>(place) / static_cast<double>(last + 1));
    return std::clamp(way.ascending ? below : 99 - below, 0, 99);
}

SearchStep takeSearchStep(const Context& context, const store::MessageScan& way, Sieve& sieve, int mostHits) {
    const QDeadlineTimer deadline(SearchStepTime, Qt::PreciseTimer);
    SearchStep step;
    SearchCursor at;
    qsizetype bytes = 0;
    const bool finished = context.profile.messages().scan(way, [&](const store::MessageGlimpse& message) {
        if (auto entry = sieve.hit(message))
            bytes += weightOf(step.hits.emplace_back(std::move(*entry)));
        at = {message.row, message.lamport};
        return step.hits.size() < mostHits && bytes < store::PageBytes && !deadline.hasExpired();
    });
    if (!finished) {
        step.next = at;
        step.percent = percentSearched(context, way, at);
    }
    return step;
}

} // namespace

Result<SearchStep> Search::step(const SearchQuery& query, std::optional<SearchCursor> from, int mostHits) {
    const qint64 start = query.oldestFirst ? 0 : std::numeric_limits<qint64>::max();
    const SearchCursor place = from.value_or(SearchCursor{start, start});
    store::MessageScan way{0, query.oldestFirst, place.row, place.lamport, m_context.clock.now()};

    return m_context.profile.read([&]() -> Result<SearchStep> {
        if (!query.conversation.isEmpty()) {
            const auto name = conversationNamed(m_context, query.conversation);
            if (!name)
                return name.error();
            const auto conversation = m_context.profile.conversations().find(*name);
            if (!conversation)
                return SearchStep();
            way.conversation = conversation->id;
        }
        const QString needle = m_folding.needle(query.text);
        Sieve sieve(m_context, m_folding, needle);
        return needle.isEmpty() ? SearchStep() : takeSearchStep(m_context, way, sieve, mostHits);
    });
}

} // namespace sotto::core
