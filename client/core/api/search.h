#pragma once

#include "client/core/api/types.h"
#include "client/core/search/query.h"
#include "client/store/transaction.h"
#include "client/text/folding.h"

#include <QObject>

namespace sotto::core {

class Changes;
class Indexer;
struct Context;

/// Where a search stands.
struct SearchCursor {
    qint64 row = 0;
    qint64 lamport = 0;
};

struct SearchStep {
    /// As they read now. A step may find none and still not be the last.
    QList<Entry> hits;
    /// Nothing once all has been searched.
    std::optional<SearchCursor> next;
    /// Roughly how much has been searched, from 0 to 100.
    int percent = 100;
};

/// Finds messages. The index only says which to open, and the rest are read through. It works offline.
class Search : public QObject {
    Q_OBJECT

public:
    using Tx = store::Transaction<store::ConversationStore>;

    Search(const Context& context, Changes& changes);
    ~Search() override;

    /// Searches for a few milliseconds, or until it has `mostHits` or a mebibyte of them, from the start or
    /// from an earlier step's `next`. Return to the event loop between steps. Nothing is held between them:
    /// to cancel a search, or to pause it until the user scrolls, take no further step. Fails with
    /// UnknownUser, UnknownGroup or a storage error.
    Result<SearchStep> step(const SearchQuery& query, std::optional<SearchCursor> from, int mostHits);

    /// Builds a part of what the index lacks, which also happens by itself. Gives how much is there, from 0
    /// to 100.
    Result<int> extendIndex();

Q_SIGNALS:
    /// While much of the index is being built by itself, and then with 100.
    void indexing(int percent);

private:
    const Context& m_context;
    std::unique_ptr<Indexer> m_indexer;
    text::Folding m_folding;
};

} // namespace sotto::core
