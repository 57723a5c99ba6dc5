#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"
#include "client/text/folding.h"

namespace sotto::core {

struct Context;

/// Where a search stands.
struct SearchCursor {
    qint64 row = 0;
    qint64 lamport = 0;
};

struct SearchQuery {
    /// Any part of a text or of a file's name. One with nothing but spaces finds nothing.
    QString text;
    /// A user name or a group's id; empty for all chats.
    QString conversation;
    /// One chat goes by its display order, and all chats by the order of arrival.
    bool oldestFirst = false;
};

struct SearchStep {
    /// As they read now. A step may find none and still not be the last.
    QList<Entry> hits;
    /// Nothing once all has been searched.
    std::optional<SearchCursor> next;
    /// Roughly how much has been searched, from 0 to 100.
    int percent = 100;
};

/// Finds messages by opening each in turn, so there is no index to leak or to fall behind. It works offline.
class Search {
public:
    using Tx = store::Transaction<store::ConversationStore>;

    explicit Search(const Context& context) : m_context(context) {}

    /// Searches for a few milliseconds, or until it has `mostHits` or a mebibyte of them, from the start or
    /// from an earlier step's `next`. Return to the event loop between steps. Nothing is held between them:
    /// to cancel a search, or to pause it until the user scrolls, take no further step. Fails with
    /// UnknownUser, UnknownGroup or a storage error.
    Result<SearchStep> step(const SearchQuery& query, std::optional<SearchCursor> from, int mostHits);

private:
    const Context& m_context;
    text::Folding m_folding;
};

} // namespace sotto::core
