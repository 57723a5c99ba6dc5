#include "client/core/api/search.h"

#include "client/core/model/message_kinds.h"
#include "client/core/search/indexer.h"
#include "client/core/search/signature.h"
#include "client/core/timeline/audience.h"
#include "client/core/timeline/entries.h"

#include <QDeadlineTimer>

#include <limits>

namespace sotto::core {
namespace {

using Holding = SearchQuery::Holding;

constexpr auto SearchStepTime = 5ms;
constexpr qint64 RowsInASegment = store::SearchStore::RowsInSegment;
/// More would cost more to read than they save.
constexpr std::size_t MostProbedSlices = 32;
constexpr qint64 RowsBetweenClockReads = 64;

/// One step of one search.
class SearchRun {
public:
    using Tx = store::Transaction<store::ConversationStore, store::MessageStore>;

    SearchRun(const Context& context, text::Folding& folding, const SearchQuery& query,
              const store::MessageScan& way, int mostHits)
        : m_context(context), m_query(query), m_terms(folding.terms(query.text)),
          m_author(folding.needle(query.from)), m_reader(context, folding), m_way(way), m_mostHits(mostHits),
          m_probe{{}, query.after, query.before} {
        const auto add = [this](int slice) {
            if (m_probe.slices.size() < MostProbedSlices && std::ranges::count(m_probe.slices, slice) == 0)
                m_probe.slices.push_back(slice);
        };
        if (query.holding != Holding::Anything)
            add(query.holding == Holding::File ? signature::FileSlice : signature::LinkSlice);
        if (!m_author.isEmpty())
            signature::ofAuthor(m_author, add);
        for (const QString& term : std::as_const(m_terms))
            signature::ofText(term, add);
    }

    SearchStep run(Tx tx) {
        const bool isFinished = (m_terms.isEmpty() && !m_query.hasFilter()) ||
                                (m_way.conversation != 0 ? searchChat(tx) : searchAll(tx));
        if (!isFinished) {
            m_step.next = {m_way.row, m_way.lamport};
            m_step.percent = percent(tx);
        }
        return std::move(m_step);
    }

private:
    // Those that return a bool say whether they came to their end.

    bool searchAll(Tx tx) {
        const qint64 last = tx.messages().lastRow();
        m_way.row = std::min(m_way.row, last + 1);
        for (qint64 next = 0; (next = m_way.row + (m_way.ascending ? 1 : -1)) > 0 && next <= last;) {
            const qint64 segment = next / RowsInASegment;
            const qint64 edge = (segment * RowsInASegment) + (m_way.ascending ? RowsInASegment - 1 : 0);
            const auto candidates = candidatesIn(tx, segment, m_probe);
            if (candidates ? !openEach(tx, *candidates) : !readUpTo(tx, edge))
                return false;
            m_way.row = edge;
            if (!mayGoOn())
                return false;
        }
        return true;
    }

    bool isBeyond(qint64 row, qint64 place) const { return m_way.ascending ? row > place : row < place; }

    bool openEach(Tx tx, std::vector<qint64> rows) {
        std::erase_if(rows, [this](qint64 row) { return !isBeyond(row, m_way.row); });
        if (!m_way.ascending)
            std::ranges::reverse(rows);
        return std::ranges::all_of(rows, [&](qint64 row) {
            open(tx, m_way.row = row);
            return mayGoOn();
        });
    }

    bool readUpTo(Tx tx, qint64 edge) {
        bool isThere = false;
        return tx.messages().scan(store::MessageScan(m_way), [&](const store::MessageGlimpse& message) {
            isThere = isBeyond(message.row, edge);
            if (isThere)
                return false;
            m_way.row = message.row;
            consider(tx, message);
            return mayGoOn();
        }) || isThere;
    }

    bool searchChat(Tx tx) {
        std::map<qint64, std::optional<std::vector<qint64>>> segments;
        qint64 passed = 0;
        return tx.messages().walk(store::MessageScan(m_way), [&](qint64 row, qint64 lamport) {
            m_way.row = row;
            m_way.lamport = lamport;
            const auto [known, isNew] = segments.try_emplace(row / RowsInASegment);
            if (isNew)
                known->second = candidatesIn(tx, known->first, m_probe);
            const auto& candidates = known->second;
            if (candidates && !std::ranges::binary_search(*candidates, row))
                return ++passed % RowsBetweenClockReads != 0 || mayGoOn();
            open(tx, row);
            return mayGoOn();
        });
    }

    void open(Tx tx, qint64 row) {
        tx.messages().glimpse(row, m_way.now,
                              [&](const store::MessageGlimpse& message) { consider(tx, message); });
    }

    bool matches(const Findable& message) const {
        return std::ranges::all_of(m_terms,
                                   [&](const QString& term) { return message.text.contains(term); }) &&
               (m_author.isEmpty() || message.author == m_author) && message.time >= m_query.after &&
               message.time < m_query.before && (m_query.holding != Holding::File || message.hasFile) &&
               (m_query.holding != Holding::Link || message.mayHaveLink);
    }

    void consider(Tx tx, const store::MessageGlimpse& message) {
        if (const auto findable = m_reader.read(tx, message); !findable || !matches(*findable))
            return;
        Entry entry = toEntry(tx, m_context, tx.messages().get(message.row),
                              tx.conversations().get(message.conversation).name);
        const bool hasLink =
            std::ranges::any_of(entry.spans, [](const text::Span& span) { return !span.link.isEmpty(); });
        if (has(entry.kind, Searchable) && (hasLink || m_query.holding != Holding::Link))
            m_bytes += weightOf(m_step.hits.emplace_back(std::move(entry)));
    }

    bool mayGoOn() const {
        return m_step.hits.size() < m_mostHits && m_bytes < store::PageBytes && !m_deadline.hasExpired();
    }

    int percent(Tx tx) const {
        const auto [place, last] =
            m_way.conversation == 0
                ? std::pair(m_way.row, tx.messages().lastRow())
                : std::pair(m_way.lamport, tx.conversations().lamportOf(m_way.conversation));
        const int below =
            static_cast<int>(100.0 * static_cast<double>(place) / static_cast<double>(last + 1));
        return std::clamp(m_way.ascending ? below : 99 - below, 0, 99);
    }

    const Context& m_context;
    const SearchQuery& m_query;
    QStringList m_terms;
    QString m_author;
    FindableReader m_reader;
    /// It moves on.
    store::MessageScan m_way;
    int m_mostHits;
    IndexProbe m_probe;
    QDeadlineTimer m_deadline{SearchStepTime, Qt::PreciseTimer};
    SearchStep m_step;
    qsizetype m_bytes = 0;
};

} // namespace

Search::Search(const Context& context, Changes& changes)
    : m_context(context), m_indexer(std::make_unique<Indexer>(context, changes)) {
    connect(m_indexer.get(), &Indexer::progressed, this, &Search::indexing);
}

Search::~Search() = default;

Result<int> Search::extendIndex() {
    return m_indexer->advance();
}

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
        return SearchRun(m_context, m_folding, query, way, mostHits).run(tx);
    });
}

} // namespace sotto::core
