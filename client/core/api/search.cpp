#include "client/core/api/search.h"

#include "client/core/model/changes.h"
#include "client/core/model/message_kinds.h"
#include "client/core/timeline/audience.h"
#include "client/core/timeline/entries.h"
#include "client/core/timeline/text_peek.h"

#include <QDeadlineTimer>

#include <limits>

namespace sotto::core {
namespace {

constexpr auto SearchStepTime = 5ms;

/// Tells which messages hold one text.
class MessageMatcher {
public:
    using Tx = store::Transaction<store::AmendmentStore, store::ConversationStore, store::MessageStore>;

    MessageMatcher(const Context& context, text::Folding& folding, const QString& needle)
        : m_context(context), m_folding(folding), m_needle(needle) {}

    std::optional<Entry> hit(Tx tx, const store::MessageGlimpse& message) {
        if (!mayMatch(tx, message))
            return std::nullopt;
        const Entry entry = toEntry(tx, m_context, tx.messages().get(message.row), {});
        if (!has(entry.kind, Searchable) || !matches(entry.text))
            return std::nullopt;
        return toEntry(tx, m_context, tx.messages().get(message.row),
                       tx.conversations().get(message.conversation).name);
    }

private:
    bool matches(QStringView text) { return m_folding.fold(text).contains(m_needle); }

    /// Never false for a hit, and cheap for nearly all else.
    bool mayMatch(Tx tx, const store::MessageGlimpse& message) {
        const auto text = m_peek.textOf(message.json);
        if (!text || matches(*text))
            return true;
        return message.amended && std::ranges::any_of(tx.amendments().of(message.tag, message.conversation),
                                                      [this](const store::StoredAmendment& edit) {
                                                          return matches(edit.value);
                                                      });
    }

    const Context& m_context;
    text::Folding& m_folding;
    QString m_needle;
    TextPeek m_peek;
};

int percentSearched(store::Transaction<store::ConversationStore, store::MessageStore> tx,
                    const store::MessageScan& way, const SearchCursor& at) {
    const auto [place, last] = way.conversation == 0
                                   ? std::pair(at.row, tx.messages().lastRow())
                                   : std::pair(at.lamport, tx.conversations().lamportOf(way.conversation));
    const int below = static_cast<int>(100.0 * static_cast<double>(place) / static_cast<double>(last + 1));
    return std::clamp(way.ascending ? below : 99 - below, 0, 99);
}

SearchStep takeSearchStep(store::Transaction<store::MessageStore> tx, const store::MessageScan& way,
                          MessageMatcher& matcher, int mostHits) {
    const QDeadlineTimer deadline(SearchStepTime, Qt::PreciseTimer);
    SearchStep step;
    SearchCursor at;
    qsizetype bytes = 0;
    const bool finished = tx.messages().scan(way, [&](const store::MessageGlimpse& message) {
        if (auto entry = matcher.hit(tx, message))
            bytes += weightOf(step.hits.emplace_back(std::move(*entry)));
        at = {message.row, message.lamport};
        return step.hits.size() < mostHits && bytes < store::PageBytes && !deadline.hasExpired();
    });
    if (!finished) {
        step.next = at;
        step.percent = percentSearched(tx, way, at);
    }
    return step;
}

} // namespace

Result<SearchStep> Search::step(const SearchQuery& query, std::optional<SearchCursor> from, int mostHits) {
    const qint64 start = query.oldestFirst ? 0 : std::numeric_limits<qint64>::max();
    const SearchCursor place = from.value_or(SearchCursor{start, start});
    store::MessageScan way{0, query.oldestFirst, place.row, place.lamport, m_context.clock.now()};

    return m_context.profile.read([&](Tx tx) -> Result<SearchStep> {
        if (!query.conversation.isEmpty()) {
            const auto name = conversationNamed(tx, m_context, query.conversation);
            if (!name)
                return name.error();
            const auto conversation = tx.conversations().find(*name);
            if (!conversation)
                return SearchStep();
            way.conversation = conversation->id;
        }
        const QString needle = m_folding.needle(query.text);
        MessageMatcher matcher(m_context, m_folding, needle);
        return needle.isEmpty() ? SearchStep() : takeSearchStep(tx, way, matcher, mostHits);
    });
}

} // namespace sotto::core
